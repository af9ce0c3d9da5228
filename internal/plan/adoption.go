package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// IDsToAdopt returns the entries of an object's adopt annotation.
func IDsToAdopt(object Object) []string {
	return sorted(tenancy.SplitList(object.GetAnnotations()[v1alpha1.AdoptAnnotation]))
}

// adoption is what an object asks to take over from one collection.
type adoption[T account.Row] struct {
	noun       string
	collection account.Collection
	rows       account.View[T]
	markerOf   func(T) account.Marker
	// own are the rows that the object has already, and adopted is status.adoptedIDs.
	own     []T
	adopted *[]string
}

// pending returns the rows that are still to be marked. With an obstacle none may be, and nothing may be made in their place.
func (a adoption[T]) pending(p *planner, ids []string) (rows []T, obstacle error) {
	var done []string
	for _, id := range ids {
		row, found := a.rows.Get(id)
		switch {
		case slices.Contains(idsOf(a.own), id), !found && slices.Contains(*a.adopted, id):
			done = append(done, id)
		case !found && len(a.own) > 0:
			p.warn(v1alpha1.ReasonAdoptionPending, "%v", a.missing(id))
		case !found:
			p.rereadForMissing(a.collection)
			obstacle = errors.Join(obstacle, a.missing(id))
		case !a.markerOf(row).IsZero():
			obstacle = errors.Join(obstacle, problem.Stalled(v1alpha1.ReasonOwnedByAnother, "%s %s belongs to %s, so it is not adopted", a.noun, id, a.markerOf(row).Owner).
				WithFix("Take it out of the annotation %s", v1alpha1.AdoptAnnotation))
		default:
			rows = append(rows, row)
		}
	}
	if p.view.IsKnown(a.collection) {
		*a.adopted = done
	}
	if len(rows) == 0 && obstacle == nil {
		return nil, nil
	}
	// Without the permission, a tenant learns nothing of what an id stands for.
	if refusal := p.allowed.checkAdoption(); refusal != nil {
		return nil, refusal
	}
	if obstacle != nil {
		return nil, obstacle
	}
	return rows, p.awaitListingForAdoption(a.collection)
}

func (a adoption[T]) missing(id string) error {
	return problem.Waiting(v1alpha1.ReasonAdoptionPending, "NetBird has no %s with id %q", a.noun, id).
		WithFix("Correct the annotation %s, or remove it to have a new one made", v1alpha1.AdoptAnnotation)
}

// checkAdoption holds whatever the flags say: an unmarked object can be anybody's.
func (n permissions) checkAdoption() error {
	if strings.EqualFold(strings.TrimSpace(n.limits.Annotations[v1alpha1.AllowAdoptionAnnotation]), "true") {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not adopt NetBird objects", n.limits.Namespace).
		WithFix("an administrator can allow it with the Namespace's annotation %s=true", v1alpha1.AllowAdoptionAnnotation)
}

// awaitListingForAdoption asks for a listing newer than the object, since someone else may have marked the row after the last poll.
func (p *planner) awaitListingForAdoption(collection account.Collection) error {
	if !p.view.ReadAt(collection).Before(p.in.ChangedAt) {
		return nil
	}
	p.result.Rereads = append(p.result.Rereads, Reread{Collection: collection, Since: p.in.ChangedAt, Awaited: true})
	return problem.Progressing(v1alpha1.ReasonAdoptionPending, "waiting for NetBird to list its %s", collection)
}

// holdAdoption reports an obstacle. What the object has already still loses access, and gains nothing.
func (p *planner) holdAdoption(obstacle error) {
	p.reportIfSeen(obstacle)
	p.in.RevokeOnly = true
}

// adopt plans the write that puts our marker on a row. It is never narrowed, since the row is not ours until then.
func (p *planner) adopt(change account.Change) {
	if p.mayOnlyRevoke() {
		p.result.Withheld = true
		return
	}
	p.result.Claims = append(p.result.Claims, "adopt "+change.ID())
	p.write(change)
}

// surplus refuses a row that the spec has no place for, which would be deleted once adopted.
func surplus(noun, id, why string) error {
	return problem.InAnnotation(v1alpha1.ReasonInvalidSpec, v1alpha1.AdoptAnnotation, "%s %s is not adopted, because %s", noun, id, why).
		WithFix("Remove this id from %s", v1alpha1.AdoptAnnotation)
}

func adoptionWaits(noun, id, forWhat string) error {
	return problem.Progressing(v1alpha1.ReasonAdoptionPending, "%s %s is left as it is until %s", noun, id, forWhat)
}
