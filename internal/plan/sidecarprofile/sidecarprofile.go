// Package sidecarprofile plans a SidecarProfile, and decides what the webhook adds to a pod.
package sidecarprofile

import (
	"bytes"
	"slices"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

type WebhookState struct {
	// Checked is false until the first attempt to write them has ended.
	Checked bool
	// Generations and NoRoom are those of the entries that were last seen in force.
	Generations map[types.UID]int64
	NoRoom      []types.UID
	// Failure is why the last attempt failed, if it did.
	Failure string
}

// observation is what a SidecarProfile is planned from, beside the cache.
type observation struct {
	Webhook WebhookState
	// KeySecret is that of secretKeyRef. It and CASecret are blank if there is none, and it is nil if that is unknown.
	KeySecret, CASecret *corev1.Secret
	// Pods are those of the namespace that have not finished, and are read only when a plan asks for a live read.
	// They show that a pod is gone only for the peers in PodsReadFor, which were known before that read.
	Pods        []metav1.PartialObjectMetadata
	PodsReadFor []account.Peer
}

// planSidecar returns the peers that the profile's pods enrolled, for observation.PodsReadFor.
func planSidecar(p *plan.Planner, profile *v1alpha1.SidecarProfile, observed observation) (peers []account.Peer) {
	s := &sidecarPlanner{p: p, profile: profile, observed: observed}
	switch {
	case plan.IsDeleting(profile):
		if _, inForce := observed.Webhook.Generations[profile.UID]; inForce || !observed.Webhook.Checked {
			p.Report(problem.Progressing(v1alpha1.ReasonDeleting, "waiting for the webhook's entries to go").WithFix("%s", observed.Webhook.Failure))
		}
	case p.Input.Suspended:
		return nil
	default:
		s.reconcile()
	}
	return s.deleteStalePeers()
}

type sidecarPlanner struct {
	p        *plan.Planner
	profile  *v1alpha1.SidecarProfile
	observed observation
}

func (s *sidecarPlanner) reconcile() {
	if _, err := podSelectorOf(s.profile); err != nil {
		s.p.Report(err)
	} else {
		s.p.Report(s.checkWebhook())
	}
	s.p.Report(checkNamespace(s.p.Settings.WebhookLimits, s.p.Allowed.Labels))
	wantsLabels := s.checkClient()
	s.profile.Status.SecretName, s.profile.Status.SetupKeyID = workload.SidecarKey(s.profile).Name, ""
	if ref := s.profile.Spec.SetupKeyRef; ref != nil {
		s.p.Report(s.checkSetupKey(ref.Name, wantsLabels))
	} else if s.observed.KeySecret != nil {
		s.p.Report(s.checkKeySecret())
	}
	s.p.Report(plan.ApplyOrDelete(s.p, workload.SidecarCASecret(s.profile, s.p.Settings.Workload), s.observed.CASecret))
	const podSecurityLabel = "pod-security.kubernetes.io/enforce"
	if level := s.p.Allowed.Labels[podSecurityLabel]; level == "baseline" || level == "restricted" {
		s.p.Report(problem.Stalled(v1alpha1.ReasonPodSecurityRefused, "Pod Security level %s refuses the client's rights in either mode, and so the selected pods", level).
			WithFix("Label the namespace %s=privileged, or use a NetworkEgress", podSecurityLabel))
	}
	accountwarning.AllToAll(s.p, "the selected pods")
	s.p.Succeed(v1alpha1.ReasonReconciled, "new pods get the client, with the key in Secret %s", s.profile.Status.SecretName)
}

func (s *sidecarPlanner) checkWebhook() error {
	switch webhook := s.observed.Webhook; {
	case !webhook.Checked:
		unknown := problem.Progressing(v1alpha1.ReasonWebhookNotReady, "waiting for the webhook to start")
		unknown.Inconclusive = true
		return unknown
	case webhook.Failure != "":
		return problem.Waiting(v1alpha1.ReasonWebhookNotReady, "%s", webhook.Failure)
	case slices.Contains(webhook.NoRoom, s.profile.UID):
		return problem.Stalled(v1alpha1.ReasonWebhookNotReady, "the webhook configuration has no room for another profile").WithFix("Delete one that is not needed")
	case webhook.Generations[s.profile.UID] != s.profile.Generation:
		return problem.Progressing(v1alpha1.ReasonWebhookNotReady, "waiting for the API server to have this profile's webhook entries")
	default:
		return nil
	}
}

// checkClient reports what would keep a pod from getting the client as the spec has it.
func (s *sidecarPlanner) checkClient() (wantsLabels bool) {
	sidecar, err := sidecarOf(s.p.Settings, s.profile)
	if err != nil {
		s.p.Report(problem.Stalled(v1alpha1.ReasonInvalidOverride, "%w", err))
		return len(s.profile.Spec.ExtraDNSLabels) > 0
	}
	dnsLabels, hidden := sidecar.DNSLabels()
	if err := checkDNSLabelList(dnsLabels); err != nil {
		s.p.Report(plan.Invalid("spec.extraDNSLabels", err))
	}
	if len(dnsLabels) > 0 || hidden {
		s.p.Report(s.p.Allowed.Limit(exceedsLabelLimit(s.p.Allowed.Limits)))
	}
	return len(dnsLabels) > 0
}

func (s *sidecarPlanner) checkSetupKey(name string, wantsLabels bool) error {
	key := &v1alpha1.SetupKey{}
	if !s.p.Input.Cluster.Get(s.p.LocalKey(name), key) {
		return problem.Waiting(v1alpha1.ReasonSetupKeyNotFound, "SetupKey %s does not exist, so the selected pods cannot start", name).WithFix("Create it in this namespace").
			About("SetupKey " + s.p.LocalKey(name).String())
	}
	s.profile.Status.SetupKeyID = key.Status.SetupKeyID
	if wantsLabels && !key.Spec.AllowExtraDNSLabels {
		return problem.Stalled(v1alpha1.ReasonKeyForbidsLabels, "SetupKey %s allows no extra DNS labels, so the selected pods cannot enrol", name).
			WithFix("Set its allowExtraDnsLabels, or remove extraDNSLabels")
	}
	return plan.ChildProblem(key, name, true)
}

func (s *sidecarPlanner) checkKeySecret() error {
	// Someone else's Secret is not watched.
	s.p.RunAgainAt(s.p.Input.Now.Add(s.p.Settings.SyncInterval))
	ref := workload.SidecarKey(s.profile)
	switch value, found := s.observed.KeySecret.Data[ref.Key]; {
	case !plan.Exists(s.observed.KeySecret):
		return problem.Waiting(v1alpha1.ReasonSecretNotFound, "Secret %s does not exist, so the selected pods cannot start", ref.Name).WithFix("Create it in this namespace").Retried()
	case !found:
		return problem.Waiting(v1alpha1.ReasonSecretNotFound, "Secret %s has no entry %q, so the selected pods cannot start", ref.Name, ref.Key).WithFix("Put the setup key there").Retried()
	case len(value) == 0 || bytes.ContainsFunc(value, unicode.IsSpace):
		return problem.Stalled(v1alpha1.ReasonInvalidKey, "entry %q of Secret %s is empty or has white space, such as a newline at its end", ref.Key, ref.Name).
			WithFix("Store the setup key alone").Retried()
	default:
		return nil
	}
}

// deleteStalePeers deletes the peers whose pods have ended without deregistering. A peer's name has its pod's UID, so no other can be taken for one.
func (s *sidecarPlanner) deleteStalePeers() (peers []account.Peer) {
	tag := PeerTag(s.p.Settings, s.profile)
	peers = slices.DeleteFunc(s.p.View.Peers().Find(account.NameEndingIn(tag)), func(peer account.Peer) bool {
		return workload.SidecarPodOf(peer.Name, tag) == ""
	})
	leaving := plan.IsDeleting(s.profile)
	if leaving {
		// It is the last look, and a pod may have enrolled since the poll.
		s.p.View.Require(account.Peers, s.p.Input.ChangedAt)
	}
	if !s.p.View.IsCurrent(account.Peers) {
		return peers
	}
	s.profile.Status.ConnectedPeers = 0
	for _, peer := range peers {
		if peer.Connected {
			s.profile.Status.ConnectedPeers++
		}
		// NetBird shows a killed pod's peer as connected for a while, which a profile that is leaving cannot wait out.
		if !peer.Connected || leaving {
			s.deleteIfEnded(peer, workload.SidecarPodOf(peer.Name, tag))
		}
	}
	return peers
}

func (s *sidecarPlanner) deleteIfEnded(peer account.Peer, podUID types.UID) {
	at := slices.IndexFunc(s.observed.Pods, func(pod metav1.PartialObjectMetadata) bool { return pod.UID == podUID })
	switch leaving := plan.IsDeleting(s.profile); {
	case !slices.ContainsFunc(s.observed.PodsReadFor, func(known account.Peer) bool { return known.ID == peer.ID }):
		s.p.Result.NeedsLiveRead = true
	case at < 0:
		s.p.Write(account.Change{Before: peer, Cleanup: !leaving})
	case !leaving:
		s.p.RunAgainAt(s.p.Input.Now.Add(s.p.Settings.SyncInterval))
	default:
		s.awaitStop(&s.observed.Pods[at])
	}
}

// awaitStop keeps a deleted profile until a pod that is stopping has had its grace period, as when a whole namespace goes.
func (s *sidecarPlanner) awaitStop(pod *metav1.PartialObjectMetadata) {
	const period, kubeletDelay = 2 * time.Second, 15 * time.Second
	if plan.IsDeleting(pod) && s.p.Input.Now.Before(pod.DeletionTimestamp.Add(kubeletDelay)) {
		s.p.Report(problem.Progressing(v1alpha1.ReasonDeleting, "waiting for pod %s to stop, so that its peer is not left behind", pod.Name))
		s.p.RunAgainAt(s.p.Input.Now.Add(period))
	}
}
