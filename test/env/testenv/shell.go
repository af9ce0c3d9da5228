package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// Shell is an administrator's, in a folder of its own, with kubectl and the plugin.
type Shell struct {
	Dir string
	env []string
}

// Shell has the NetBird token, and fails the spec if the plugin writes with it.
func (e *Env) Shell() Shell {
	GinkgoHelper()
	bin := GinkgoT().TempDir()
	Expect(os.Symlink(Must(cluster.Tool("kubectl")), filepath.Join(bin, "kubectl"))).To(Succeed())
	Expect(os.Symlink(Must(pluginBinary()), filepath.Join(bin, "kubectl-netbird"))).To(Succeed())
	user := e.PluginWithToken(PluginUser{}).With("KUBECONFIG="+e.Cluster.Kubeconfig, "HOME="+bin, "PATH="+bin+":"+os.Getenv("PATH"))
	return Shell{Dir: GinkgoT().TempDir(), env: user.env}
}

// Try returns what the commands print, on both streams.
func (s Shell) Try(commands string) (string, error) {
	command := exec.Command("sh", "-ec", commands)
	command.Dir, command.Env = s.Dir, s.env
	output, err := command.CombinedOutput()
	GinkgoWriter.Printf("$ %s\n%s\n", commands, output)
	return string(output), err
}

// Run expects the commands to succeed.
func (s Shell) Run(commands string) string {
	GinkgoHelper()
	output, err := s.Try(commands)
	Expect(err).NotTo(HaveOccurred(), output)
	return output
}

var (
	heading = regexp.MustCompile(`(?m)^##+ `)
	shBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
)

// Documented returns the blocks of commands under a heading of a page in docs.
func Documented(page, title string) (blocks []string) {
	GinkgoHelper()
	for _, section := range heading.Split(string(Must(os.ReadFile(Must(cluster.RepositoryPath("docs", page))))), -1) {
		if strings.HasPrefix(section, title+"\n") {
			for _, match := range shBlock.FindAllStringSubmatch(section, -1) {
				blocks = append(blocks, match[1])
			}
		}
	}
	Expect(blocks).NotTo(BeEmpty(), "%s has no commands under %q", page, title)
	return blocks
}
