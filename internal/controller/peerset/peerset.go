// Package peerset observes a set of NetBird peers that an object runs: a Group, a SetupKey, and the pods that enrol with it.
package peerset

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/probe"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// confirmTimeout bounds the live read that confirms a lost node. One that takes longer may have waited out a partition.
const confirmTimeout = 3 * time.Second

// Observer remembers when each set's pods changed, and has them probed.
type Observer struct {
	// App says which of an owner's sets it observes.
	App string
	// Prober is nil for sets that are not probed.
	Prober *probe.Prober

	mu        sync.Mutex
	histories map[client.ObjectKey]plan.PodHistory
}

func (o *Observer) namesOf(owner client.Object) names.PeerSet {
	return names.PeerSet{App: o.App, Owner: owner.GetName()}
}

// Observe reads an object's set from the cache.
func (o *Observer) Observe(ctx context.Context, s *scope.Scope, owner client.Object) (plan.PeerSet, error) {
	set := plan.PeerSet{
		Names: o.namesOf(owner),
		Group: &v1alpha1.Group{}, Key: &v1alpha1.SetupKey{}, Deployment: &appsv1.Deployment{},
		Budget: &policyv1.PodDisruptionBudget{}, CASecret: &corev1.Secret{},
	}
	name := set.Names.Child()
	_, budgetErr := s.Get(ctx, name, set.Budget)
	_, secretErr := s.Get(ctx, set.Names.CASecret(), set.CASecret)
	pods, podsErr := s.Find(ctx, plan.PodsBySet, plan.PeerSetKey(owner.GetNamespace(), set.Names))
	if err := errors.Join(o.getDeployment(ctx, s, owner, set), s.GetChild(ctx, name, set.Group), s.GetChild(ctx, name, set.Key), budgetErr, secretErr, podsErr); err != nil {
		return set, err
	}
	for _, pod := range pods {
		set.Pods = append(set.Pods, *pod.(*corev1.Pod))
	}
	set.Pods = plan.Unfinished(set.Pods)
	if o.Prober != nil && s.Operator().Settings.ProbeRouters && !s.Suspended() && !plan.IsDeleting(owner) {
		s.Watch(probe.Topic(plan.KeyOf(owner)))
		set.Probes = o.Prober.Track(plan.KeyOf(owner), plan.ProbeTargets(set.Pods))
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	if o.histories == nil {
		o.histories = map[client.ObjectKey]plan.PodHistory{}
	}
	set.PodHistory = o.histories[plan.KeyOf(owner)].Observe(set.Pods, time.Now())
	o.histories[plan.KeyOf(owner)] = set.PodHistory
	return set, nil
}

// getDeployment spares a router without egresses the live read. NetBird's own operator made no such Deployment, so the cache has any that is ours.
func (o *Observer) getDeployment(ctx context.Context, s *scope.Scope, owner client.Object, set plan.PeerSet) error {
	if o.App != names.EgressApp || plan.IsDeleting(owner) {
		return s.GetChild(ctx, set.Names.Child(), set.Deployment)
	}
	_, err := s.Get(ctx, set.Names.Child(), set.Deployment)
	return err
}

// Forget drops what is remembered of an object that is gone.
func (o *Observer) Forget(owner client.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.histories, plan.KeyOf(owner))
}

// LostPeerDeleted notes that the peer of a pod on a lost node was deleted, and returns the set's history with that.
func (o *Observer) LostPeerDeleted(owner client.Object, pod string) plan.PodHistory {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := plan.KeyOf(owner)
	o.histories[key] = o.histories[key].WithLostPeerDeleted(pod, time.Now())
	return o.histories[key]
}

// Confirm returns the set with the pods that the API server has now. Pods that seem lost are probed again after
// that, since an operator that was itself cut off reaches the API server before its probes have shown it.
func (o *Observer) Confirm(ctx context.Context, s *scope.Scope, owner client.Object, set plan.PeerSet) (plan.PeerSet, error) {
	if len(set.Probes.Lost) == 0 {
		return withLivePods(ctx, s, owner, set)
	}
	bounded, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	set, err := withLivePods(bounded, s, owner, set)
	if err != nil {
		// The silence may be the operator's own, so each pod must answer anew before it can be lost.
		o.Prober.Track(plan.KeyOf(owner), nil)
		return set, err
	}
	set.Probes = o.Prober.ProbeNow(ctx, plan.KeyOf(owner))
	return set, nil
}

func withLivePods(ctx context.Context, s *scope.Scope, owner client.Object, set plan.PeerSet) (plan.PeerSet, error) {
	var pods corev1.PodList
	if err := s.Operator().Live.List(ctx, &pods, client.InNamespace(owner.GetNamespace()), client.MatchingLabels(set.Names.Selector())); err != nil {
		return set, fmt.Errorf("listing the pods: %w", err)
	}
	set.Pods, set.PodsLive = plan.Unfinished(pods.Items), true
	return set, nil
}

// Release passes the Orphan policy on to the set's children.
func (o *Observer) Release(ctx context.Context, writer children.Writer, owner client.Object) error {
	o.Forget(owner)
	name := o.namesOf(owner).Child()
	return errors.Join(writer.Orphan(ctx, owner, name, &v1alpha1.SetupKey{}), writer.Orphan(ctx, owner, name, &v1alpha1.Group{}))
}
