package controller

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// survey returns each kind's objects, and the NetBird objects whose marker names none of them.
func survey(ctx context.Context, o *scope.Operator) (kinds []metrics.KindState, orphans []account.Marked) {
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	marked, _ := o.Marked(ctx)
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
			if object.Owner.Kind == kind && !declared[object.Owner] && o.Readable(ctx, object.Owner.Namespace) {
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

// orphanPause spaces the passes that only a change asks for: each looks at all that is marked.
const orphanPause = 500 * time.Millisecond

// limitOrphans runs the limiter whenever something that it read has changed.
func limitOrphans(informers cache.Informers, o *scope.Operator, hub *wake.Hub, grants *fairqueue.Queue) manager.RunnableFunc {
	return func(ctx context.Context) error {
		if err := connectOrphanWatches(ctx, informers, hub); err != nil && ctx.Err() == nil {
			return err
		}
		woken := make(chan struct{}, 1)
		limiter := &scope.OrphanLimiter{Operator: o, Ticket: grants.NewTicket("", func() {}), Watcher: hub.NewWatcher(func(wake.Cause) {
			select {
			case woken <- struct{}{}:
			default:
			}
		})}
		for ctx.Err() == nil {
			due := time.After(time.Until(limiter.Pass(ctx)))
			select {
			case <-due:
				continue
			case <-time.After(orphanPause):
			case <-ctx.Done():
			}
			select {
			case <-due:
			case <-woken:
			case <-ctx.Done():
			}
		}
		return nil
	}
}

func connectOrphanWatches(ctx context.Context, informers cache.Informers, hub *wake.Hub) error {
	err := lifecycle.Feed[client.Object]{
		Object: &corev1.Service{},
		Topics: func(service client.Object) []wake.Topic {
			return []wake.Topic{scope.ServicesTopic(service.GetNamespace())}
		},
	}.Connect(ctx, informers, hub)
	for _, blank := range ownKinds() {
		err = errors.Join(err, lifecycle.Feed[client.Object]{
			Object:  blank,
			Topics:  func(client.Object) []wake.Topic { return []wake.Topic{scope.ReleasesTopic} },
			Matters: func(before, after client.Object) bool { return plan.IsReleased(after) || specChanged(before, after) },
		}.Connect(ctx, informers, hub))
	}
	return err
}
