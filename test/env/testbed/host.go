package testbed

import (
	"bufio"
	"bytes"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

//go:embed files
var files embed.FS

func file(name string) string { return string(testenv.Must(files.ReadFile("files/" + name))) }

// Host is a machine: a set of namespaces on a read-only view of the real one's files.
type Host struct {
	Name, IPv4, IPv6 string

	lan  lan
	logs string
	// init is the host's process 1. The sandbox itself has none.
	init *exec.Cmd
}

var sandbox = &Host{Name: "sandbox"}

// startHost runs host.sh and then the given set-up.
func (b *Testbed) startHost(name, setUp string) *Host {
	GinkgoHelper()
	h := &Host{Name: name, logs: filepath.Join(b.logs, name)}
	Expect(os.MkdirAll(h.logs, 0o750)).To(Succeed())
	script := file("host.sh") + setUp + "\necho ready; sleep infinity & wait"
	h.init = exec.Command("bash", "-euc", script, "host", name, h.logs, os.Getenv(sandboxVariable))
	h.init.SysProcAttr = &syscall.SysProcAttr{Cloneflags: ownNamespaces}
	output := testenv.Must(h.init.StdoutPipe())
	h.init.Stderr = h.init.Stdout
	Expect(h.init.Start()).To(Succeed())
	DeferCleanup(h.stop)
	line, _ := bufio.NewReader(output).ReadString('\n')
	Expect(line).To(Equal("ready\n"), "setting up %s", name)
	return h
}

func (h *Host) stop() {
	_ = h.init.Process.Kill()
	_ = h.init.Wait()
}

func (h *Host) pid() string { return strconv.Itoa(h.init.Process.Pid) }

func (h *Host) command(env []string, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	if h.init != nil {
		command = exec.Command("nsenter", append([]string{"--target", h.pid(), "--net", "--mount", "--pid", "--uts", "--ipc", program}, args...)...)
	}
	// Nothing else is inherited: the user's own NB_ variables could name a real account.
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=/run", "TMPDIR=/run"}, env...)
	return command
}

// Try runs a program on the host, and returns its standard output. An error holds its standard error.
func (h *Host) Try(program string, args ...string) (string, error) {
	return h.output(h.command(nil, program, args...))
}

func (h *Host) output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("on %s, %s: %w: %s", h.Name, command, err, &stderr)
	}
	return string(stdout), err
}

// Run is Try for a program that must succeed.
func (h *Host) Run(program string, args ...string) string {
	GinkgoHelper()
	return testenv.Must(h.Try(program, args...))
}

// Shell runs a script, which gets the arguments as $1 and so on.
func (h *Host) Shell(script string, args ...string) string {
	GinkgoHelper()
	return h.Run("sh", append([]string{"-euc", script, "sh"}, args...)...)
}

func (h *Host) writeFile(path, content string) {
	GinkgoHelper()
	h.Shell(`mkdir -p "$(dirname "$1")"; printf %s "$2" >"$1"`, path, content)
}

// start runs a daemon for as long as the host lasts.
func (h *Host) start(name string, env []string, program string, args ...string) {
	GinkgoHelper()
	log := testenv.Must(os.Create(filepath.Join(h.logs, name+".log")))
	defer log.Close()
	command := h.command(env, program, args...)
	command.Stdout, command.Stderr = log, log
	Expect(command.Start()).To(Succeed())
	go func() { _ = command.Wait() }()
}
