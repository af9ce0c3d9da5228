package sidecarprofile

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

var WebhookTopic = wake.Topic{Source: "webhook"}

func Kind(webhook func(*v1alpha1.SidecarProfile) WebhookState) *plan.Kind {
	return plan.NewKind(plan.Descriptor[*v1alpha1.SidecarProfile]{
		Info: plan.Info{Workers: 2, OptionalResource: "sidecarprofiles"},
		Observe: func(o *plan.Observer, profile *v1alpha1.SidecarProfile) plan.Steps {
			o.Reader.Watch(WebhookTopic)
			return observeSidecar(o, profile, webhook(profile))
		},
		HasIDs: func(profile *v1alpha1.SidecarProfile) bool { return profile.Status.ConnectedPeers > 0 },
		Uses: func(u *plan.Usage, profile *v1alpha1.SidecarProfile) {
			u.AddPeerNames(len(profile.Spec.ExtraDNSLabels) > 0)
		},
	})
}

func observeSidecar(o *plan.Observer, profile *v1alpha1.SidecarProfile, webhook WebhookState) plan.Steps {
	observed := observation{Webhook: webhook, KeySecret: &corev1.Secret{}, CASecret: &corev1.Secret{}}
	o.Get(names.SidecarCASecret(profile.Name), observed.CASecret)
	if ref := profile.Spec.SecretKeyRef; ref != nil && !plan.IsDeleting(profile) && !o.Suspended {
		// The cache has only the operator's own Secrets.
		if o.GetLive(ref.Name, observed.KeySecret); o.Unknown != nil {
			observed.KeySecret = nil
		}
	}
	var peers []account.Peer
	steps := func(p *plan.Planner) { peers = planSidecar(p, profile, observed) }
	return plan.Steps{Plan: steps, Confirm: func() plan.Step {
		if pods, err := unfinishedPods(o.Reader, profile.Namespace); err != nil {
			o.Fail(err)
		} else {
			observed.Pods, observed.PodsReadFor = pods, peers
		}
		return steps
	}}
}

// unfinishedPods has no label selector, because a pod's labels can be edited and it would then seem gone.
func unfinishedPods(reader plan.Reader, namespace string) (pods []metav1.PartialObjectMetadata, err error) {
	blank := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}}
	err = reader.ListLive(blank, namespace, metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}, func(pod plan.Object) {
		pods = append(pods, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: pod.GetName(), UID: pod.GetUID(), DeletionTimestamp: pod.GetDeletionTimestamp()}})
	})
	return pods, err
}
