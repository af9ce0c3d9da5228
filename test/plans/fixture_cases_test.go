package plans_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// planCase is one pass of one object. A list that is left out must be empty.
type planCase struct {
	name string
	// spec, if there is one, is declared before when is called.
	spec string
	when func(*fixture)
	// writes are those to NetBird and to children, in order.
	writes []string
	// Each of these is "<reason>" or "<reason>: <words> ... <more words>". A stalled problem begins with "stalled ".
	problems, warnings, notices []string
	then                        func(*fixture)
}

func runCases(t *testing.T, subject ref, given func(*fixture), cases []planCase) {
	start := newFixture(t, given)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { start.copyFor(t).run(subject, c) })
	}
}

func (f *fixture) run(subject ref, c planCase) {
	f.t.Helper()
	if c.spec != "" {
		f.declare(subject, c.spec)
	}
	if c.when != nil {
		c.when(f)
	}
	writes, problems := f.pass(subject)
	if !slices.Equal(writes, c.writes) {
		f.t.Errorf("writes:\n got %q\nwant %q", writes, c.writes)
	}
	var notices []string
	for _, notice := range f.last.Notices {
		notices = append(notices, notice.Reason+": "+notice.Message)
	}
	f.expectMessages("problems", describeProblems(problems), c.problems)
	f.expectMessages("warnings", describeProblems(f.last.Warnings), c.warnings)
	f.expectMessages("notices", notices, c.notices)
	if c.then != nil {
		c.then(f)
	}
}

func (f *fixture) expectMessages(what string, got, want []string) {
	f.t.Helper()
	if !slices.EqualFunc(got, want, func(line, pattern string) bool {
		reason, words, _ := strings.Cut(pattern, ": ")
		message, found := strings.CutPrefix(line, reason+": ")
		return found && !slices.ContainsFunc(strings.Split(words, " ... "), func(part string) bool { return !strings.Contains(message, part) })
	}) {
		f.t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func expect[T any](f *fixture, what string, got, want T) {
	f.t.Helper()
	same(f.t, what, got, want)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !gocmp.Equal(got, want, cmpopts.EquateEmpty()) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// settled is a start at which the object, after whatever else is given, is at rest with the spec.
func settled(subject ref, spec string, given ...func(*fixture)) func(*fixture) {
	return func(f *fixture) {
		all(given...)(f)
		f.declare(subject, spec)
		f.settle()
	}
}

func nothing(*fixture) {}

func declaring(r ref, spec string) func(*fixture) { return func(f *fixture) { f.declare(r, spec) } }

func passOf(r ref) func(*fixture) { return func(f *fixture) { f.pass(r) } }

func deleting(r ref) func(*fixture) { return func(f *fixture) { f.beginDeletion(r) } }

func removing(r ref) func(*fixture) { return func(f *fixture) { f.remove(r) } }

func limiting(annotation, list string) func(*fixture) {
	return func(f *fixture) { f.limit(annotation, list) }
}

func refusing(text string) func(*fixture) { return func(f *fixture) { f.refuseWrites(text) } }

func after(wait time.Duration) func(*fixture) {
	return func(f *fixture) { f.now = f.now.Add(wait) }
}

// all does several things in turn.
func all(steps ...func(*fixture)) func(*fixture) {
	return func(f *fixture) {
		for _, step := range steps {
			step(f)
		}
	}
}

func settling(f *fixture) { f.settle() }
