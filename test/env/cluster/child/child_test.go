package child_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster/child"
)

func TestAProgramDiesWithItsKilledParent(t *testing.T) {
	g := NewWithT(t)
	shell, err := child.Wrap("/bin/sh", t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	reader, writer, err := os.Pipe()
	g.Expect(err).NotTo(HaveOccurred())
	defer reader.Close()
	g.Expect(reader.SetReadDeadline(time.Now().Add(30 * time.Second))).To(Succeed())

	parent := exec.Command("/bin/sh", "-c", `"$0" -c 'echo started; exec sleep 60' & wait`, shell)
	parent.Stdout = writer
	g.Expect(parent.Start()).To(Succeed())
	g.Expect(writer.Close()).To(Succeed())
	output := bufio.NewReader(reader)
	g.Expect(output.ReadString('\n')).To(Equal("started\n"))

	g.Expect(parent.Process.Kill()).To(Succeed())
	g.Expect(parent.Wait()).To(MatchError("signal: killed"))
	g.Expect(io.ReadAll(output)).To(BeEmpty(), "the pipe closes when the program ends")
}

func TestStopKillsAProgramThatIgnoresIt(t *testing.T) {
	g := NewWithT(t)
	reader, writer := io.Pipe()
	process, err := child.Start("/bin/sh", []string{"-c", `trap "" TERM; echo started; exec sleep 60`}, nil, writer)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(bufio.NewReader(reader).ReadString('\n')).To(Equal("started\n"))

	g.Expect(process.Stop(100 * time.Millisecond)).To(MatchError(ContainSubstring("still running")))
	g.Expect(process.Running()).To(BeFalse())
}
