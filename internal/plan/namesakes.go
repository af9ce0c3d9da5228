package plan

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/problem"
)

// keepInUse picks, of several rows with one name, the oldest that is in use, and warns of the others.
// NetBird allows such rows, and an identity provider's sync makes them.
func keepInUse[T account.Row](p *planner, plural, name string, namesakes []T, inUse ...string) (kept T, found bool) {
	i := slices.IndexFunc(namesakes, func(row T) bool { return slices.Contains(inUse, row.Identity()) })
	if i < 0 {
		return kept, false
	}
	others := slices.Delete(idsOf(namesakes), i, i+1)
	p.warn(v1alpha1.ReasonAmbiguousName, "NetBird has %d %s named %q. The one in use (%s) stays in use, and the others (%s) are ignored. Rename all but one",
		len(namesakes), plural, name, namesakes[i].Identity(), problem.Summarize(others, ", "))
	return namesakes[i], true
}
