package plan

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// idsInUse returns lists of the ids that a name may stand for because the object uses them already,
// the surest list first. It is called only when several rows have the name.
type idsInUse func() [][]string

func keepFirstInUse[T account.Row](p *planner, plural, name string, namesakes []T, inUse idsInUse) (kept T, found bool) {
	for _, ids := range inUse() {
		if kept, found = keepInUse(p, plural, name, namesakes, ids...); found {
			break
		}
	}
	return kept, found
}

// keepInUse picks, of several rows with one name, the oldest that is in use, and warns of the others.
// NetBird allows such rows, and an identity provider's sync makes them.
func keepInUse[T account.Row](p *planner, plural, name string, namesakes []T, inUse ...string) (kept T, found bool) {
	i := slices.IndexFunc(namesakes, func(row T) bool { return slices.Contains(inUse, row.Identity()) })
	if i < 0 {
		return kept, false
	}
	others := slices.Delete(idsOf(namesakes), i, i+1)
	p.warn(v1alpha1.ReasonAmbiguousName, "NetBird has %d %s named %q. The one in use (%s) stays in use, and the others (%s) are ignored",
		len(namesakes), plural, name, namesakes[i].Identity(), problem.Summarize(others, ", ")).WithFix("Rename all but one")
	return namesakes[i], true
}

// groupsInUse is for the kinds that have one list of groups. NetBird and status tell, so the answer outlasts a restart.
func (p *planner) groupsInUse(refs []v1alpha1.GroupReference) idsInUse {
	return func() [][]string {
		recorded, written := p.inUse()
		return [][]string{p.withoutPinned(recorded, refs), p.withoutPinned(written, refs), recorded, written}
	}
}

// withoutPinned leaves out the groups that are in use because a reference has their id.
func (p *planner) withoutPinned(ids []string, refs []v1alpha1.GroupReference) []string {
	pinned := map[string]bool{}
	for _, ref := range refs {
		group := &v1alpha1.Group{}
		if ref.LocalRef != nil {
			p.in.Cluster.Get(p.local(ref.LocalRef.Name), group)
		}
		pinned[cmp.Or(ref.ID, group.Status.GroupID)] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return pinned[id] })
}

// withNamesakes returns the groups whose name another group has too.
func (p *planner) withNamesakes(ids []string) (shared []string) {
	for _, id := range ids {
		if group, found := p.view.Groups().Get(id); found && len(p.view.Groups().Find(account.Named(group.Name))) > 1 {
			shared = append(shared, id)
		}
	}
	return shared
}
