package peerset

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Monitor remembers what only a running operator sees of a set's pods.
type Monitor interface {
	// Observe returns the set's history with the pods as they are now.
	Observe(set Key, pods []corev1.Pod) PodHistory
	// LostPeerDeleted returns it after the peer of a pod on a lost node was deleted.
	LostPeerDeleted(set Key, pod string) PodHistory
	Forget(set Key)

	// Track replaces the pods of a router that are probed while its ProbeTopic is watched, and returns the verdict on them.
	Track(router types.NamespacedName, targets []ProbeTarget) ProbeVerdict
	// ProbeNow probes them once more.
	ProbeNow(router types.NamespacedName) ProbeVerdict
}

type Key struct {
	Namespace string
	names.PeerSet
}

// ProbeTopic changes with the verdict on a router's pods.
func ProbeTopic(router types.NamespacedName) wake.Topic {
	return wake.Topic{Source: "probes", Field: router.Namespace, Key: router.Name}
}

// ObserveWorkload leaves the group and the key blank.
func ObserveWorkload(o *plan.Observer, set names.PeerSet) Observed {
	observed := Observed{
		Names: set, Group: &v1alpha1.Group{}, Key: &v1alpha1.SetupKey{}, Deployment: &appsv1.Deployment{},
		Budget: &policyv1.PodDisruptionBudget{}, CASecret: &corev1.Secret{},
	}
	if (set.App == names.EgressApp || runsElsewhere(o.Object)) && !plan.IsDeleting(o.Object) {
		// No Deployment of NetBird's own operator is to be taken over, so the cache has any that is ours.
		o.Get(set.Child(), observed.Deployment)
	} else {
		o.GetChild(set.Child(), observed.Deployment)
	}
	o.Get(set.Child(), observed.Budget)
	o.Get(set.CASecret(), observed.CASecret)
	for _, pod := range o.Cluster.Find(plan.PodsBySet, plan.PeerSetKey(o.Object.GetNamespace(), set)) {
		observed.Pods = append(observed.Pods, *pod.(*corev1.Pod))
	}
	observed.Pods = Unfinished(observed.Pods)
	return observed
}

func runsElsewhere(object plan.Object) bool {
	router, isRouter := object.(*v1alpha1.NetworkRouter)
	return isRouter && router.Spec.ExistingPeers != nil && router.Status.GroupID == ""
}

func Observe(o *plan.Observer, monitor Monitor, set names.PeerSet) Observed {
	observed, owner := ObserveWorkload(o, set), plan.KeyOf(o.Object)
	o.GetChild(set.Child(), observed.Group)
	o.GetChild(set.Child(), observed.Key)
	if set.App == names.RouterApp && o.Settings.ProbeRouters && !o.Suspended && !plan.IsDeleting(o.Object) {
		o.Reader.Watch(ProbeTopic(owner))
		observed.Probes = monitor.Track(owner, ProbeTargets(observed.Pods))
	}
	observed.PodHistory = monitor.Observe(Key{owner.Namespace, set}, observed.Pods)
	return observed
}

// confirmTimeout, in seconds, bounds the live read that confirms a lost node. One that takes longer may have waited out a partition.
const confirmTimeout = 3

// Confirmed returns the set with the pods that the API server has now. Pods that seem lost are probed again after
// that, since an operator that was itself cut off reaches the API server before its probes have shown it.
func (s Observed) Confirmed(o *plan.Observer, monitor Monitor) Observed {
	owner, seemsLost := plan.KeyOf(o.Object), len(s.Probes.Lost) > 0
	options := metav1.ListOptions{LabelSelector: labels.Set(s.Names.Selector()).String()}
	if seemsLost {
		options.TimeoutSeconds = new(int64(confirmTimeout))
	}
	var pods []corev1.Pod
	if err := o.Reader.ListLive(&corev1.Pod{}, owner.Namespace, options, func(pod plan.Object) { pods = append(pods, *pod.(*corev1.Pod)) }); err != nil {
		if o.Fail(err); seemsLost {
			// The silence may be the operator's own, so each pod must answer anew before it can be lost.
			monitor.Track(owner, nil)
		}
		return s
	}
	if s.Pods, s.PodsLive = Unfinished(pods), true; seemsLost {
		s.Probes = monitor.ProbeNow(owner)
	}
	return s
}

// Children returns those that are orphaned with a set's owner.
func Children(set names.PeerSet) []v1alpha1.Object {
	return []v1alpha1.Object{plan.WithName(&v1alpha1.SetupKey{}, set.Child()), plan.WithName(&v1alpha1.Group{}, set.Child())}
}
