package plan

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// runPods applies the workload that build gives, and reports on it in status. Without a digest of the groups, running
// pods keep theirs. It returns the workload if the Deployment, as it was read, is that one.
func (s *peerSet) runPods(status *v1alpha1.PeerSetStatus, groupsHash string, build func(groupsHash string) (workload.Workload, error)) *workload.Workload {
	deployment := s.observed.Deployment
	groupsHash = cmp.Or(groupsHash, deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation])
	desired, err := build(groupsHash)
	var current bool
	switch {
	case err != nil:
		err = problem.Stalled(v1alpha1.ReasonInvalidOverride, "%w", err)
	case groupsHash == "":
		err = problem.Progressing(v1alpha1.ReasonWaitingForChild, "the pods wait for their setup key")
	default:
		current, err = s.applyWorkload(desired)
	}
	if s.p.report(err); problem.Is(err, v1alpha1.ReasonInvalidOverride) || problem.Is(err, v1alpha1.ReasonPodsRefused) {
		s.p.report(s.leaveForbiddenGroups())
	}
	for _, warning := range desired.Warnings {
		s.p.warn(v1alpha1.ReasonOverrideIgnored, "%s", warning)
	}
	if exists(deployment) || err == nil {
		s.recordPods(status, groupsHash, current || err != nil)
	}
	if !current {
		return nil
	}
	return &desired
}

// recordPods fills in the counts, and reports what keeps the pods from working. Current says
// that the Deployment, as it was read, is the one that is wanted.
func (s *peerSet) recordPods(status *v1alpha1.PeerSetStatus, groupsHash string, current bool) {
	deployment := s.observed.Deployment
	status.Replicas, status.ReadyReplicas = deployment.Status.Replicas, deployment.Status.ReadyReplicas
	status.Selector = labels.Set(s.observed.Names.Selector()).String()
	// Remembered, so that losing a pod later is not mistaken for a rollout.
	revision := deployment.Annotations[AppliedAnnotation]
	if current && isRolledOut(deployment) {
		status.RolledOut = revision
	}
	s.p.part(peersPart, func() {
		if match, known := s.tendPeers(status.GroupID, groupsHash); known {
			status.Peers, status.ConnectedPeers = match.status()
			status.FormerPeerIDs = s.formerPeers(status.Peers, status.GroupID)
		}
	})
	s.p.report(s.judge(status.ConnectedPeers, current && status.RolledOut == revision))
}

// applyWorkload says whether the Deployment, as it was read, is current.
func (s *peerSet) applyWorkload(desired workload.Workload) (current bool, err error) {
	if err := applyOrDelete(s.p, desired.CASecret, s.observed.CASecret); err != nil {
		return false, err
	}
	if current, err = s.applyDeployment(desired.Deployment); isDenial(err) {
		// Nothing tells us when the policy changes.
		return false, adviceFor(s.observed.Names).deniedByPolicy(err.Error()).Retried()
	} else if err == nil {
		err = applyOrDelete(s.p, desired.PDB, s.observed.Budget)
	}
	if apierrors.IsInvalid(err) && !isDenial(err) {
		return false, problem.Stalled(v1alpha1.ReasonInvalidOverride, "the API server refuses the result of %s: %w", adviceFor(s.observed.Names).override, err)
	}
	return current, err
}

func (s *peerSet) applyDeployment(desired *appsv1ac.DeploymentApplyConfiguration) (current bool, err error) {
	live, children := s.observed.Deployment, &s.p.result.Children
	current, err = applyChild(s.p, desired, live)
	if current || err != nil || IsDeleting(live) || desired.Spec.Strategy.RollingUpdate != nil || live.Spec.Strategy.RollingUpdate == nil {
		return current, err
	}
	// Recreate allows no rollingUpdate, and an apply cannot remove one that is a default or another manager's. So a patch goes first.
	last := len(*children) - 1
	apply, patched := (*children)[last], live.DeepCopy()
	*children, patched.Spec.Strategy = (*children)[:last], appsv1.DeploymentStrategy{Type: *desired.Spec.Strategy.Type}
	if err = s.p.changeChild(s.name, ChildChange{Live: live, Patch: patched}); err == nil {
		*children = append(*children, apply)
	}
	return false, err
}

// isDenial goes by the API server's words, since a policy chooses its own status code.
func isDenial(err error) bool { return err != nil && namesAdmissionPolicy(err.Error()) }

func namesAdmissionPolicy(message string) bool {
	return strings.Contains(message, "ValidatingAdmissionPolicy") && strings.Contains(message, "denied request") ||
		strings.Contains(message, "admission webhook") && strings.Contains(message, "denied the request")
}

func (a advice) deniedByPolicy(words string) *problem.Problem {
	fix := "Meet it in " + a.override
	if a.hasMode {
		fix = "If it forbids privileges, set spec.mode to Rootless; else meet it in " + a.override
	}
	return problem.Stalled(v1alpha1.ReasonPodsRefused, "an admission policy refuses the pods").WithFix("%s, or exempt the namespace: %s", fix, words)
}
