package plan

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// WebhookTopic changes with the WebhookState.
var WebhookTopic = wake.Topic{Source: "webhook"}

// SidecarKind describes SidecarProfile.
func SidecarKind(webhook func(*v1alpha1.SidecarProfile) WebhookState) *Kind {
	return NewKind(Descriptor[*v1alpha1.SidecarProfile]{
		Info: Info{Workers: 2, OptionalResource: "sidecarprofiles"},
		Observe: func(o *Observer, profile *v1alpha1.SidecarProfile) Steps {
			o.Reader.Watch(WebhookTopic)
			return observeSidecar(o, profile, webhook(profile))
		},
		HasIDs: func(profile *v1alpha1.SidecarProfile) bool { return profile.Status.ConnectedPeers > 0 },
		Uses:   func(u *usage, profile *v1alpha1.SidecarProfile) { u.addPeerNames(len(profile.Spec.ExtraDNSLabels) > 0) },
	})
}

func observeSidecar(o *Observer, profile *v1alpha1.SidecarProfile, webhook WebhookState) Steps {
	observed := SidecarObservation{Webhook: webhook, KeySecret: &corev1.Secret{}, CASecret: &corev1.Secret{}}
	o.Get(names.SidecarCASecret(profile.Name), observed.CASecret)
	if ref := profile.Spec.SecretKeyRef; ref != nil && !IsDeleting(profile) && !o.Suspended {
		// The cache has only the operator's own Secrets.
		if o.GetLive(ref.Name, observed.KeySecret); o.Unknown != nil {
			observed.KeySecret = nil
		}
	}
	var peers []account.Peer
	steps := func(p *planner) { peers = planSidecar(p, profile, observed) }
	return Steps{Plan: steps, Confirm: func() Step {
		if pods, err := unfinishedPods(o.Reader, profile.Namespace); err != nil {
			o.Fail(err)
		} else {
			observed.Pods, observed.PodsReadFor = pods, peers
		}
		return steps
	}}
}

// unfinishedPods has no label selector, because a pod's labels can be edited and it would then seem gone.
func unfinishedPods(reader Reader, namespace string) (pods []metav1.PartialObjectMetadata, err error) {
	blank := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}}
	err = reader.ListLive(blank, namespace, metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}, func(pod Object) {
		pods = append(pods, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: pod.GetName(), UID: pod.GetUID(), DeletionTimestamp: pod.GetDeletionTimestamp()}})
	})
	return pods, err
}
