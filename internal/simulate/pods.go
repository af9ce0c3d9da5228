package simulate

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// maxPods bounds the work for a huge replica count. More would change no plan.
const maxPods = 100

// admit does the work of the API server's defaults, and of the controllers that an applied object sets off.
func (s *Simulation) admit(object, previous plan.Object) {
	switch object := object.(type) {
	case *corev1.Service:
		was, _ := previous.(*corev1.Service)
		s.completeService(object, was)
		s.assumeServed(object)
	case *appsv1.Deployment:
		if previous == nil || !s.KeepPods && !HasSameSpec(object, previous) {
			s.rollOut(object)
		}
		// A generation that is raised for no new pods must not read as a rollout either.
		if object.Status.ObservedGeneration = 1; previous != nil {
			object.Status.ObservedGeneration = previous.GetGeneration() + 1
		}
	}
}

func (s *Simulation) find(index *plan.Index, value string) []plan.Object {
	found, _ := s.Cluster.Find(context.Background(), index, value)
	return found
}

// rollOut gives a Deployment ready pods with connected peers.
func (s *Simulation) rollOut(deployment *appsv1.Deployment) {
	s.stopPods(deployment)
	count := ptr.Deref(deployment.Spec.Replicas, 1)
	deployment.Status = appsv1.DeploymentStatus{Replicas: count, UpdatedReplicas: count, AvailableReplicas: count, ReadyReplicas: count}
	var groups []string
	if key, found := s.Cluster.Object(Key{v1alpha1.SetupKeyKind, plan.KeyOf(deployment)}).(*v1alpha1.SetupKey); found {
		groups = slices.Clone(key.Status.GroupIDs)
	}
	for _, all := range s.Engine.Account.Snapshot().Groups().Find(account.Named(netbird.AllGroup)) {
		groups = append(groups, all.ID)
	}
	isProxy := s.setProxyOnline(deployment, true)
	since := metav1.NewTime(s.Now.Add(-time.Hour))
	for range min(count, maxPods) {
		template, address := deployment.Spec.Template.DeepCopy(), s.nextAddress(corev1.IPv4Protocol)
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: corev1.PodStatus{
			Phase: corev1.PodRunning, PodIP: address, PodIPs: []corev1.PodIP{{IP: address}},
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: since}},
		}}
		pod.Namespace, pod.Name, pod.CreationTimestamp = deployment.Namespace, fmt.Sprint("planned-", s.serial), since
		pod.UID, pod.Spec.NodeName = "planned", pod.Name
		if s.Cluster.Put(pod); isProxy {
			continue
		}
		peer := netbird.Peer{Hostname: workload.PeerNameOf(pod).Name, Connected: true, Ephemeral: true, Groups: groups}
		peer.ID = s.NetBird.NewID(account.Peer{Peer: peer})
		s.NetBird.Peers = append(s.NetBird.Peers, peer)
	}
	s.Relist(account.Peers)
}

// stopPods takes their peers too, since a pod deregisters as it stops.
func (s *Simulation) stopPods(deployment *appsv1.Deployment) {
	s.setProxyOnline(deployment, false)
	labels := deployment.Spec.Template.Labels
	set := names.PeerSet{App: labels[names.NameLabel], Owner: labels[names.InstanceLabel]}
	group, found := s.Cluster.Object(Key{v1alpha1.GroupKind, plan.KeyOf(deployment)}).(*v1alpha1.Group)
	for _, pod := range s.find(plan.PodsBySet, plan.PeerSetKey(deployment.Namespace, set)) {
		s.Cluster.Delete(KeyOf(pod))
		name := workload.PeerNameOf(pod.(*corev1.Pod))
		s.NetBird.Peers = slices.DeleteFunc(s.NetBird.Peers, func(peer netbird.Peer) bool {
			return found && slices.Contains(peer.Groups, group.Status.GroupID) && name.Matches(peer.Hostname)
		})
	}
}
