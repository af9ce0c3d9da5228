package groupref

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// IDsInUse returns lists of the ids that a name may stand for because the object uses them already,
// the surest list first. It is called only when several rows have the name.
type IDsInUse func() [][]string

func KeepFirstInUse[T account.Row](p *plan.Planner, plural, name string, namesakes []T, inUse IDsInUse) (kept T, found bool) {
	for _, ids := range inUse() {
		if kept, found = KeepInUse(p, plural, name, namesakes, ids...); found {
			break
		}
	}
	return kept, found
}

// KeepInUse picks, of several rows with one name, the oldest that is in use, and warns of the others.
// NetBird allows such rows, and an identity provider's sync makes them.
func KeepInUse[T account.Row](p *plan.Planner, plural, name string, namesakes []T, inUse ...string) (kept T, found bool) {
	i := slices.IndexFunc(namesakes, func(row T) bool { return slices.Contains(inUse, row.Identity()) })
	if i < 0 {
		return kept, false
	}
	others := slices.Delete(plan.IDsOf(namesakes), i, i+1)
	p.Warn(v1alpha1.ReasonAmbiguousName, "NetBird has %d %s named %q. The one in use (%s) stays in use, and the others (%s) are ignored",
		len(namesakes), plural, name, namesakes[i].Identity(), problem.Summarize(others, ", ")).WithFix("Rename all but one")
	return namesakes[i], true
}

// InUse is for the kinds that have one list of groups. NetBird and status tell, so the answer outlasts a restart.
func InUse(p *plan.Planner, refs []v1alpha1.GroupReference) IDsInUse {
	return func() [][]string {
		recorded, written := p.InUse()
		return [][]string{WithoutPinned(p, recorded, refs), WithoutPinned(p, written, refs), recorded, written}
	}
}

// WithoutPinned leaves out the groups that are in use because a reference has their id.
func WithoutPinned(p *plan.Planner, ids []string, refs []v1alpha1.GroupReference) []string {
	pinned := map[string]bool{}
	for _, ref := range refs {
		group := &v1alpha1.Group{}
		if ref.LocalRef != nil {
			p.Input.Cluster.Get(p.LocalKey(ref.LocalRef.Name), group)
		}
		pinned[cmp.Or(ref.ID, group.Status.GroupID)] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return pinned[id] })
}

func WithNamesakes(p *plan.Planner, ids []string) (shared []string) {
	for _, id := range ids {
		if group, found := p.View.Groups().Get(id); found && len(p.View.Groups().Find(account.Named(group.Name))) > 1 {
			shared = append(shared, id)
		}
	}
	return shared
}
