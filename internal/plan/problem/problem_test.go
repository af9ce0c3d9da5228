package problem_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestListGivesTheDistinctProblemsOfATree(t *testing.T) {
	a, b := problem.Waiting("A", "a"), problem.Stalled("B", "b")
	for _, test := range []struct {
		name string
		err  error
		want []string
	}{
		{"no error", nil, nil},
		{"a problem", a, []string{"A: a"}},
		{"a wrapped problem", fmt.Errorf("planning: %w", a), []string{"A: a"}},
		{"another error", io.EOF, []string{"Retrying: EOF"}},
		{"nested joins", errors.Join(b, errors.Join(io.EOF, a)), []string{"B: b", "Retrying: EOF", "A: a"}},
		{"repeats", errors.Join(a, errors.Join(b, problem.Waiting("A", "a"))), []string{"A: a", "B: b"}},
		{"repeats with causes of their own", errors.Join(errors.New("odd"), errors.New("odd")), []string{"Retrying: odd"}},
		{"one text, retried and not", errors.Join(a, problem.Waiting("A", "a").Retried()), []string{"A: a", "A: a"}},
		{"a problem caused by others", problem.Stalled("C", "c: %w", errors.Join(a)), []string{"C: c: a"}},
	} {
		var got []string
		for _, p := range problem.List(test.err, problem.Unexplained) {
			got = append(got, p.Reason+": "+p.Message)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// listError cannot be a map's key.
type listError []string

func (e listError) Error() string { return strings.Join(e, ", ") }

func TestProblemsKeepTheirCause(t *testing.T) {
	for _, p := range []*problem.Problem{
		problem.Waiting("A", "reading: %w", io.EOF), problem.Progressing("A", "%w", io.EOF), problem.Stalled("A", "%w", io.EOF),
		problem.Raced("%w", io.EOF), problem.Unexplained(io.EOF), problem.Waiting("A", "%s: %w", strings.Repeat("x", 10000), io.EOF),
		problem.List(errors.Join(io.EOF, listError{"odd"}), problem.Unexplained)[0],
	} {
		if !errors.Is(p, io.EOF) || !strings.HasSuffix(p.Message, "EOF") {
			t.Errorf("%.80q lost its cause", p)
		}
	}
	if wrapped := fmt.Errorf("planning: %w", problem.Waiting("A", "a")); !problem.Is(wrapped, "A") || problem.Is(wrapped, "B") || problem.Is(io.EOF, "") {
		t.Error("Is does not go by the reason")
	}
}

func TestALongMessageKeepsItsStartAndItsAdvice(t *testing.T) {
	// Each padding puts the cuts at another byte of a three-byte character.
	for _, padding := range []string{"", "x", "xx"} {
		message := problem.Stalled("A", "group %s is refused; rename it", padding+strings.Repeat("界", 200_000)+padding).Message
		if len(message) > 4200 || !utf8.ValidString(message) || !strings.HasPrefix(message, "group ") || !strings.HasSuffix(message, "; rename it") {
			t.Errorf("got %d bytes: %.40q", len(message), message)
		}
	}
	if fits := strings.Repeat("x", 4096); problem.Waiting("A", "%s", fits).Message != fits {
		t.Error("a message that fits was cut")
	}
}

func TestMessagesShowsFiveDistinctOnes(t *testing.T) {
	for letters, want := range map[string]string{"": "", "aab": "a; b", "abcdea": "a; b; c; d; e", "abcdefg": "a; b; c; d; e; and 2 more"} {
		var problems []*problem.Problem
		for _, letter := range letters {
			problems = append(problems, problem.Waiting("A", "%c", letter))
		}
		if got := problem.Messages(problems); got != want {
			t.Errorf("%s: got %q, want %q", letters, got, want)
		}
	}
}
