package adoption

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// OwnedRows returns an object's resources or policies, those in use first. An id in status wins over
// a missing marker, and never over another's: such a row is a problem.
func OwnedRows[T account.MarkedRow](noun string, view account.View[T], owner account.Owner, knownIDs []string) (own []T, foreign error) {
	seen := map[string]bool{}
	for _, id := range knownIDs {
		switch row, found := view.Get(id); {
		case !found, seen[id]:
		case row.OwnerMarker().IsZero(), row.OwnerMarker().Owner == owner:
			own, seen[id] = append(own, row), true
		default:
			foreign = plan.OwnedByAnother(noun, id, row.OwnerMarker().Owner)
		}
	}
	return append(own, slices.DeleteFunc(view.Find(account.OwnedBy(owner)), func(row T) bool { return seen[row.Identity()] })...), foreign
}

// PairUp gives each wanted part the existing object with that part, and returns the objects left
// over. Parts without one then take a leftover that is alike, by each likeness in turn, so that an
// edit is an update and not a delete and a create. Among equals, the earlier object wins.
func PairUp[T any](wanted []string, existing []T, partOf func(T) string, likenesses ...func(part string) string) (paired, leftover []T) {
	paired, leftover = make([]T, len(wanted)), existing
	done := make([]bool, len(wanted))
	for _, likeness := range append([]func(string) string{func(part string) string { return part }}, likenesses...) {
		open := map[string][]int{}
		for i, part := range wanted {
			if !done[i] {
				open[likeness(part)] = append(open[likeness(part)], i)
			}
		}
		var unpaired []T
		for _, object := range leftover {
			key := likeness(partOf(object))
			if len(open[key]) == 0 {
				unpaired = append(unpaired, object)
				continue
			}
			i := open[key][0]
			paired[i], done[i], open[key] = object, true, open[key][1:]
		}
		leftover = unpaired
	}
	return paired, leftover
}
