package plan

import (
	"fmt"
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"slices"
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

// Orphan is a NetBird object whose Kubernetes object is gone.
type Orphan struct {
	Planner *Planner
	ID      string
	// Services are those of its namespace.
	Services []Object
	// Gone refuses everything, also what no annotation is needed for.
	Gone error
}
