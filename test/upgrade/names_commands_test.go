package upgrade

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// unusedURL replaces the default management URL, which is a public host.
const unusedURL = "http://127.0.0.1:1"

// The forms in which package flag and cobra print their usage.
var (
	operatorFlag  = regexp.MustCompile(`(?m)^  -(\S+)`)
	pluginFlag    = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)`)
	commandList   = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	pluginCommand = regexp.MustCompile(`(?m)^  (\S+)`)
)

// outputOf runs a program with none of the user's settings.
func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = []string{"HOME=" + t.TempDir(), "NB_MANAGEMENT_URL=" + unusedURL}
	output, err := command.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))
	return string(output)
}

func operatorFlagNames(t *testing.T) (names []string) {
	binary, err := operator.Binary()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, flag := range operatorFlag.FindAllStringSubmatch(outputOf(t, binary, "--netbird-management-url="+unusedURL, "--help"), -1) {
		names = append(names, "--"+flag[1])
	}
	return names
}

func pluginNames(t *testing.T) []string {
	binary := filepath.Join(t.TempDir(), "kubectl-netbird")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", binary, "../../cmd/kubectl-netbird").CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))
	return commandNames(t, binary, nil)
}

// commandNames lists a command, its flags, and the same for each command below it.
func commandNames(t *testing.T, binary string, words []string) []string {
	usage := outputOf(t, binary, slices.Concat(words, []string{"--help"})...)
	command := strings.Join(slices.Concat([]string{"kubectl netbird"}, words), " ")
	names := []string{command}
	for _, flag := range pluginFlag.FindAllStringSubmatch(usage, -1) {
		names = append(names, command+" "+flag[2])
		if short := flag[1]; short != "" {
			names = append(names, command+" "+short+" means "+flag[2])
		}
	}
	for _, below := range pluginCommand.FindAllStringSubmatch(commandList.FindString(usage), -1) {
		// These two are cobra's own.
		if word := below[1]; word != "help" && word != "completion" {
			names = append(names, commandNames(t, binary, slices.Concat(words, []string{word}))...)
		}
	}
	return names
}
