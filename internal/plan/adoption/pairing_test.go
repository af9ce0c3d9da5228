package adoption

import (
	"slices"
	"strings"
	"testing"
)

func TestPairUp(t *testing.T) {
	// An object is written <part>#<id>, and parts are alike if they begin with the same letter.
	partOf := func(object string) string { return strings.Split(object, "#")[0] }
	firstLetter := func(part string) string { return part[:1] }
	for name, c := range map[string]struct{ wanted, existing, paired, leftover []string }{
		"in the wanted order":     {[]string{"a1", "b1"}, []string{"b1#1", "a1#2"}, []string{"a1#2", "b1#1"}, nil},
		"the earlier of two":      {[]string{"a1"}, []string{"a1#1", "a1#2"}, []string{"a1#1"}, []string{"a1#2"}},
		"an edit keeps its id":    {[]string{"a2"}, []string{"b1#1", "a1#2"}, []string{"a1#2"}, []string{"b1#1"}},
		"equal comes before like": {[]string{"a2", "a1"}, []string{"a1#1"}, []string{"", "a1#1"}, nil},
		"nothing is wanted":       {nil, []string{"a1#1"}, nil, []string{"a1#1"}},
	} {
		paired, leftover := PairUp(c.wanted, c.existing, partOf, firstLetter)
		if !slices.Equal(paired, c.paired) || !slices.Equal(leftover, c.leftover) {
			t.Errorf("%s: got %q and %q, want %q and %q", name, paired, leftover, c.paired, c.leftover)
		}
	}
}
