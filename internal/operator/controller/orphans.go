package controller

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
)

// survey returns each kind's objects, and the NetBird objects whose marker names none of them.
func (o *operator) survey(ctx context.Context) (kinds []metrics.KindState, orphans []account.Marked) {
	marked, _ := o.engine.Marked(ctx)
	for _, each := range o.engine.Kinds.Ours() {
		kind := plan.KindOf(each.Blank)
		objects, err := o.cluster.List(ctx, each.Blank, "")
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot list the cached objects", "kind", kind)
			continue
		}
		declared := make(map[account.Owner]bool, len(objects))
		state := metrics.KindState{Kind: kind}
		for _, object := range objects {
			declared[o.engine.Settings.OwnerOf(object)] = true
			state.Objects = append(state.Objects, object.(v1alpha1.Object))
		}
		for _, object := range marked {
			if object.Owner.Kind == kind && !declared[object.Owner] && o.cluster.namespaces.StateOf(ctx, object.Owner.Namespace) != namespaces.Unreadable {
				orphans = append(orphans, object)
				state.Orphans++
			}
		}
		kinds = append(kinds, state)
	}
	return kinds, orphans
}

// logNewOrphans reports each orphan once. They are never deleted: a restore may still be under way.
func (o *operator) logNewOrphans(ctx context.Context, reported map[string]bool) map[string]bool {
	_, orphans := o.survey(ctx)
	current := map[string]bool{}
	for _, orphan := range orphans {
		if current[orphan.ID] = true; !reported[orphan.ID] {
			log.FromContext(ctx).Info("A NetBird object has this cluster's marker and no Kubernetes object. It is left alone as an orphan",
				"collection", orphan.Collection, "id", orphan.ID, "name", orphan.Name, "marker", orphan.Owner.String())
		}
	}
	return current
}

// orphanPause spaces the passes that only a change asks for. Each looks at all that is marked, so the pause grows with that.
func orphanPause(marked int) time.Duration {
	return time.Duration(max(500, marked/2)) * time.Millisecond
}

func (o *operator) limitOrphans(ctx context.Context) error {
	loop := o.newObjectlessLoop()
	limiter := &reconcile.OrphanLimiter{Engine: o.engine, Ticket: loop.ticket, Watcher: loop.watcher}
	return loop.run(ctx, limiter.Pass, func() time.Duration { return orphanPause(limiter.Marked) })
}
