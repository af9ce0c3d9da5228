package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/metrics"
)

// survey returns each kind's objects, and the NetBird objects whose marker names none of them.
func survey(ctx context.Context, o *scope.Operator) (kinds []metrics.KindState, orphans []account.Marked) {
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	marked := o.Account.Marked()
	for _, kind := range scope.Kinds {
		objects, err := o.Cached(ctx, v1alpha1.GroupVersion.WithKind(kind))
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot list the cached objects", "kind", kind)
			continue
		}
		declared := make(map[account.Owner]bool, len(objects))
		state := metrics.KindState{Kind: kind}
		for _, object := range objects {
			declared[o.Settings.OwnerOf(object)] = true
			state.Objects = append(state.Objects, object.(v1alpha1.Object))
		}
		for _, object := range marked {
			if object.Owner.Kind == kind && !declared[object.Owner] && o.Settings.Watches(object.Owner.Namespace) {
				orphans = append(orphans, object)
				state.Orphans++
			}
		}
		kinds = append(kinds, state)
	}
	return kinds, orphans
}

// logNewOrphans reports each orphan once. They are never deleted: a restore may still be under way.
func logNewOrphans(ctx context.Context, o *scope.Operator, reported map[string]bool) map[string]bool {
	_, orphans := survey(ctx, o)
	current := map[string]bool{}
	for _, orphan := range orphans {
		if current[orphan.ID] = true; !reported[orphan.ID] {
			log.FromContext(ctx).Info("A NetBird object has this cluster's marker and no Kubernetes object. It is left alone as an orphan",
				"collection", orphan.Collection, "id", orphan.ID, "name", orphan.Name, "marker", orphan.Owner.String())
		}
	}
	return current
}
