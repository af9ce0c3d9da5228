// Package agents gives the routers' agents their tables, and asks them for their reports. It stands apart from a router's
// own passes, which every resource, policy and peer would otherwise wake.
package agents

import (
	"context"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/agenttable"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Keeper runs on the leader.
type Keeper struct {
	hub *wake.Hub
	// Engine is set before it starts.
	Engine *reconcile.Engine

	mu      sync.Mutex
	routers map[types.NamespacedName]*router
}

func NewKeeper(hub *wake.Hub) *Keeper {
	return &Keeper{hub: hub, routers: map[types.NamespacedName]*router{}}
}

// Reports is a networkrouter.Agents.
func (k *Keeper) Reports(key types.NamespacedName) networkrouter.AgentReports {
	k.mu.Lock()
	defer k.mu.Unlock()
	if r := k.routers[key]; r != nil {
		return r.reports
	}
	return networkrouter.AgentReports{}
}

// Start keeps two goroutines for each router.
func (k *Keeper) Start(ctx context.Context) error {
	changed := newSignal()
	watcher := k.hub.NewWatcher(changed.wake)
	for ctx.Err() == nil {
		o, failure := k.Engine.Observer(ctx, watcher)
		if found := o.Cluster.Find(plan.RoutersByNamespace, plan.AllNamespaces); failure() == nil {
			k.follow(ctx, plan.Each(found, plan.KeyOf))
		}
		watcher.EndRun()
		changed.await(ctx, k.Engine.Settings.ResyncInterval())
	}
	return nil
}

func (k *Keeper) follow(ctx context.Context, keys []types.NamespacedName) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for key, r := range k.routers {
		if !slices.Contains(keys, key) {
			r.stop()
			delete(k.routers, key)
		}
	}
	for _, key := range keys {
		if k.routers[key] == nil {
			running, stop := context.WithCancel(log.IntoContext(ctx, log.FromContext(ctx).WithName("agents").WithValues("router", key)))
			r := &router{Keeper: k, key: key, stop: stop, published: newSignal(), changed: newSignal()}
			k.routers[key] = r
			go r.publishTables(running)
			go r.tendPods(running)
		}
	}
}

// router has its last five fields guarded by Keeper.mu.
type router struct {
	*Keeper
	key  types.NamespacedName
	stop context.CancelFunc
	// published wakes the pods' tending, and changed the publisher.
	published, changed signal

	// digest is that of the table in the Secret.
	digest, failure, guess string
	reports                networkrouter.AgentReports
	// proxies is nil until the last table has been read, and is replaced and never changed.
	proxies agenttable.Sightings
}

func (r *router) observe(o *plan.Observer) (_ *v1alpha1.NetworkRouter, _ []corev1.Pod, hasAgent bool) {
	object, deployment, set := &v1alpha1.NetworkRouter{}, &appsv1.Deployment{}, names.Router(r.key.Name)
	o.Cluster.Get(r.key, object)
	o.Cluster.Get(types.NamespacedName{Namespace: r.key.Namespace, Name: set.Child()}, deployment)
	pods := peerset.Unfinished(plan.Each(o.Cluster.Find(plan.PodsBySet, plan.PeerSetKey(r.key.Namespace, set)), func(pod plan.Object) corev1.Pod { return *pod.(*corev1.Pod) }))
	return object, pods, workload.HasAgent(deployment) || slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return peerset.AgentStatus(&pod) != nil })
}

type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) wake(wake.Cause) {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) await(ctx context.Context, atMost time.Duration) {
	select {
	case <-s:
	case <-time.After(atMost):
	case <-ctx.Done():
	}
}
