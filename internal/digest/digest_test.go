package digest_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/digest"
)

// The values come from the code at 71d60e0. If one changes, an upgrade replaces keys and policies.
func TestStoredDigestsDoNotChange(t *testing.T) {
	for _, test := range []struct{ name, got, want string }{
		{"a string", digest.Of("kube-system"), "da698c3041dc3a28"},
		{"a list", digest.Of([]string{"g1", "g2"}), "0d21cc4ff86b57d7"},
		{"a nil list", digest.Of([]string(nil)), "38e0b9de817f645c"},
		{"an empty list", digest.Of([]string{}), "37517e5f3dc66819"},
		{"characters that JSON escapes", digest.Of("<a&b>"), "57d980e2607c6ecc"},
		{"a map", digest.Of(map[string]int{"b": 2, "a": 1}), "e8d38819d39f7056"},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, test.got, test.want)
		}
	}
}

func TestAValueThatIsNotJSONHasNoDigest(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("all such values would share one digest")
		}
	}()
	digest.Of(make(chan int))
}
