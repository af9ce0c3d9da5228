package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestCommandSurvivesAShell(t *testing.T) {
	words := []string{"a=b,c/d", "", "two words", "it's", "$(echo x)", "*", "a;b", `"\`, "~"}
	output, err := exec.Command("sh", "-c", Command(append([]string{"printf", `%s\n`}, words...)...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n"); err != nil || !slices.Equal(got, words) {
		t.Errorf("the shell saw %q, %v", got, err)
	}
}
