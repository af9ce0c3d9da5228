package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// IsReleased says that the operator has let go of an object, which someone else's finalizer can keep for ever.
func IsReleased(object Object) bool {
	return IsDeleting(object) && !slices.Contains(object.GetFinalizers(), names.Finalizer(KindOf(object)))
}

// Orphans returns, by namespace, the marked NetBird objects that none of the objects holds to its namespace's limits.
func Orphans(settings *Settings, kinds Kinds, marked []account.Marked, objects []Object) map[string][]account.Marked {
	owners := make(map[account.Owner]Object, len(objects))
	for _, object := range objects {
		if !IsReleased(object) {
			owners[settings.OwnerOf(object)] = object
		}
	}
	orphans := map[string][]account.Marked{}
	for _, row := range marked {
		if object := owners[row.Owner]; (object == nil || !kinds.Named(row.Owner.Kind).manages(object, row)) && settings.Watches(row.Owner.Namespace) {
			orphans[row.Owner.Namespace] = append(orphans[row.Owner.Namespace], row)
		}
	}
	return orphans
}

// LimitOrphan holds a NetBird object that a namespace left behind to that namespace's limits. It only narrows and
// disables, so that an object which comes back finds everything under its id. The problems say why.
func LimitOrphan(in Input, row account.Marked, services []Object) Result {
	at := slices.IndexFunc(in.Kinds, func(kind *Kind) bool { return kind.Marks == row.Collection })
	if at < 0 {
		return Result{}
	}
	// Whatever its kind, no rule asks more of the object that is gone than its namespace and name.
	namespace := row.Owner.Namespace
	standIn := WithName(BlankOf(in.Kinds[at].Blank), row.Owner.Name)
	standIn.SetNamespace(namespace)

	result := decide(in, standIn, func(p *Planner) {
		p.Owner = row.Owner
		o := Orphan{Planner: p, ID: row.ID, Services: services}
		var err error
		if p.Allowed, err = p.PermissionsOf(namespace); err != nil {
			if !in.Settings.RestrictNamespaces {
				return
			}
			p.Allowed = Permissions{Planner: p, Limits: tenancy.Limits{Namespace: namespace, Restricted: true}}
			o.Gone = p.Allowed.Limit(fmt.Errorf("namespace %s does not exist, so --restrict-namespaces allows it nothing", namespace))
		}
		// A resource obeys its router too.
		if p.Allowed.Limits.IsSet() || row.Collection == account.Resources {
			in.Kinds[at].LimitOrphan(o)
		}
	})
	result.Warnings = slices.DeleteFunc(result.Warnings, func(warning *problem.Problem) bool { return warning.Reason != v1alpha1.ReasonWouldBeRefused })
	return result
}

type Orphan struct {
	Planner *Planner
	ID      string
	// Services are those of its namespace.
	Services []Object
	// Gone refuses everything, also what no annotation is needed for.
	Gone error
}

// Overdue returns this cluster's policies that are past their deadline and that no object's plan will end: those of orphans, and
// those of namespaces that are unwatched or unreadable. Next is the first deadline of any other, which may have passed too.
func Overdue(in Input, marked []account.Marked, objects []Object) (overdue []account.Marked, next time.Time) {
	served := map[account.Owner]bool{}
	for _, object := range objects {
		if _, isPolicy := object.(*v1alpha1.AccessPolicy); isPolicy && !IsReleased(object) && !slices.Contains(in.Unreadable, object.GetNamespace()) {
			served[in.Settings.OwnerOf(object)] = true
		}
	}
	for _, row := range marked {
		switch deadline := time.Unix(row.ExpiresAt, 0); {
		case row.Collection != account.Policies || row.ExpiresAt == 0:
		case !served[row.Owner] && !in.Now.Before(deadline):
			overdue = append(overdue, row)
		case next.IsZero() || deadline.Before(next):
			next = deadline
		}
	}
	return overdue, next
}

// EndOverdue deletes a policy that Overdue returned, unless its deadline has moved since. The problem says why.
func EndOverdue(in Input, overdue account.Marked) Result {
	policy, _ := in.Account.Policies().Get(overdue.ID)
	if policy.Marker.ExpiresAt != overdue.ExpiresAt {
		return Result{}
	}
	deadline := time.Unix(overdue.ExpiresAt, 0).UTC().Format(time.RFC3339)
	return Result{Changes: []account.Change{account.Delete(policy)}, Problems: problem.Waiting(v1alpha1.ReasonExpired, "its expiresAt was %s", deadline)}
}
