package plans_test

import (
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestWhichAccountATokenMayBeOf(t *testing.T) {
	for name, c := range map[string]struct {
		remembered []string
		previous   string
		refused    bool
	}{
		"a first start":                {nil, "", false},
		"an object without one":        {[]string{""}, "", false},
		"the same":                     {[]string{"new"}, "", false},
		"another":                      {[]string{"old"}, "", true},
		"a confirmed move":             {[]string{"old"}, "old", false},
		"a move from a third":          {[]string{"old"}, "older", true},
		"the token's own as previous":  {[]string{"old"}, "new", true},
		"halfway through a move":       {[]string{"new", "old"}, "", false},
		"one of two that is confirmed": {[]string{"old", "older"}, "old", true},
	} {
		err := (&plan.Settings{PreviousAccount: c.previous}).CheckAccount("new", c.remembered...)
		if problem.Is(err, v1alpha1.ReasonAccountMismatch) != c.refused || c.refused && !strings.Contains(err.Error(), "--previous-account=old") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
