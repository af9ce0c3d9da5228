// Package adoption decides which NetBird objects are an object's own, and takes over those that its adopt annotation names.
package adoption

import (
	"errors"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

func IDs(object plan.Object) []string {
	return plan.Sorted(tenancy.SplitList(object.GetAnnotations()[v1alpha1.AdoptAnnotation]))
}

type Request[T account.MarkedRow] struct {
	Noun       string
	Collection account.Collection
	Rows       account.View[T]
	// Own are the rows that the object has already, and Adopted is status.adoptedIDs.
	Own     []T
	Adopted *[]string
}

// Pending returns the rows that are still to be marked. With an obstacle none may be, and nothing may be made in their place.
func (a Request[T]) Pending(p *plan.Planner, ids []string) (rows []T, obstacle error) {
	var done []string
	for _, id := range ids {
		row, found := a.Rows.Get(id)
		switch {
		case slices.Contains(plan.IDsOf(a.Own), id), !found && slices.Contains(*a.Adopted, id):
			done = append(done, id)
		case !found && len(a.Own) > 0:
			p.Warn(v1alpha1.ReasonAdoptionPending, "%v", a.missing(id))
		case !found:
			p.RereadForMissing(a.Collection)
			obstacle = errors.Join(obstacle, a.missing(id))
		case !row.OwnerMarker().IsZero():
			obstacle = errors.Join(obstacle, problem.Stalled(v1alpha1.ReasonOwnedByAnother, "%s %s belongs to %s, so it is not adopted", a.Noun, id, row.OwnerMarker().Owner).
				WithFix("Take it out of the annotation %s", v1alpha1.AdoptAnnotation))
		default:
			rows = append(rows, row)
		}
	}
	if p.View.IsKnown(a.Collection) {
		*a.Adopted = done
	}
	if len(rows) == 0 && obstacle == nil {
		return nil, nil
	}
	// Without the permission, a tenant learns nothing of what an id stands for.
	if refusal := Check(p.Allowed); refusal != nil {
		return nil, refusal
	}
	if obstacle != nil {
		return nil, obstacle
	}
	return rows, AwaitListing(p, a.Collection)
}

func (a Request[T]) missing(id string) error {
	return problem.Waiting(v1alpha1.ReasonAdoptionPending, "NetBird has no %s with id %q", a.Noun, id).
		WithFix("Correct the annotation %s, or remove it to have a new one made", v1alpha1.AdoptAnnotation)
}

// Check holds whatever the flags say: an unmarked object can be anybody's.
func Check(n plan.Permissions) error {
	if strings.EqualFold(strings.TrimSpace(n.Limits.Annotations[v1alpha1.AllowAdoptionAnnotation]), "true") {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not adopt NetBird objects", n.Limits.Namespace).
		WithFix("an administrator can allow it with the Namespace's annotation %s=true", v1alpha1.AllowAdoptionAnnotation)
}

// AwaitListing asks for a listing newer than the object, since someone else may have marked the row after the last poll.
func AwaitListing(p *plan.Planner, collection account.Collection) error {
	if !p.View.ReadAt(collection).Before(p.Input.ChangedAt) {
		return nil
	}
	p.Result.Rereads = append(p.Result.Rereads, plan.Reread{Collection: collection, Since: p.Input.ChangedAt, Awaited: true})
	return problem.Progressing(v1alpha1.ReasonAdoptionPending, "waiting for NetBird to list its %s", collection)
}

// Hold reports an obstacle. What the object has already still loses access, and gains nothing.
func Hold(p *plan.Planner, obstacle error) {
	p.ReportIfViewCurrent(obstacle)
	p.Input.RevokeOnly = true
}

// Adopt plans the write that puts our marker on a row. It is never narrowed, since the row is not ours until then.
func Adopt(p *plan.Planner, change account.Change) {
	if p.MayOnlyRevoke() {
		p.Result.Withheld = true
		return
	}
	p.Result.Claims = append(p.Result.Claims, "adopt "+change.ID())
	p.Write(change)
}

// Surplus refuses a row that the spec has no place for, which would be deleted once adopted.
func Surplus(noun, id, why string) error {
	return problem.InAnnotation(v1alpha1.ReasonInvalidSpec, v1alpha1.AdoptAnnotation, "%s %s is not adopted, because %s", noun, id, why).
		WithFix("Remove this id from %s", v1alpha1.AdoptAnnotation)
}

func Waiting(noun, id, forWhat string) error {
	return problem.Progressing(v1alpha1.ReasonAdoptionPending, "%s %s is left as it is until %s", noun, id, forWhat)
}
