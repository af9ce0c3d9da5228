package preview

import (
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

// rollOut gives a Deployment ready pods with connected peers. Was is nil for a new one.
func (p *Preview) rollOut(deployment, was *appsv1.Deployment) {
	if was != nil && (p.keepPods || deployment.Generation == was.Generation) {
		deployment.Generation = was.Generation
		return
	}
	p.stopPods(deployment)
	count, session := ptr.Deref(deployment.Spec.Replicas, 1), p.Account.Open(nil, nil)
	deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: count, UpdatedReplicas: count, AvailableReplicas: count, ReadyReplicas: count}
	var groups []string
	if key, found := p.Get(v1alpha1.SetupKeyKind, deployment.Namespace, deployment.Name).(*v1alpha1.SetupKey); found {
		groups = slices.Clone(key.Status.GroupIDs)
	}
	for _, all := range p.View().Groups().Find(account.Named(netbird.AllGroup)) {
		groups = append(groups, all.ID)
	}
	since := metav1.NewTime(p.Now.Add(-time.Hour))
	for range min(count, maxPods) {
		template, address := deployment.Spec.Template.DeepCopy(), p.nextAddress(corev1.IPv4Protocol)
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: corev1.PodStatus{
			Phase: corev1.PodRunning, PodIP: address, PodIPs: []corev1.PodIP{{IP: address}},
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: since}},
		}}
		pod.Namespace, pod.Name, pod.CreationTimestamp = deployment.Namespace, fmt.Sprint("planned-", p.serial), since
		pod.UID, pod.Spec.NodeName = "planned", pod.Name
		p.put(pod)
		session.Pretend(account.Change{After: account.Peer{Peer: netbird.Peer{Hostname: workload.PeerNameOf(pod).Name, Connected: true, Ephemeral: true, Groups: groups}}})
	}
}

// stopPods takes their peers too, since a pod deregisters as it stops.
func (p *Preview) stopPods(deployment *appsv1.Deployment) {
	labels := deployment.Spec.Template.Labels
	set := names.PeerSet{App: labels[names.NameLabel], Owner: labels[names.InstanceLabel]}
	var peers []account.Peer
	if group, found := p.Get(v1alpha1.GroupKind, deployment.Namespace, deployment.Name).(*v1alpha1.Group); found {
		peers = p.View().Peers().Find(account.UsingGroup(group.Status.GroupID))
	}
	for _, pod := range p.store.find(plan.PodsBySet, plan.PeerSetKey(deployment.Namespace, set)) {
		p.remove(pod)
		for _, peer := range peers {
			if workload.PeerNameOf(pod.(*corev1.Pod)).Matches(peer.Hostname) {
				p.Account.Open(nil, nil).Pretend(account.Delete(peer))
			}
		}
	}
}
