package peerset

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// RunPods applies the workload that build gives, and reports on it in status. Without a digest of the groups, running
// pods keep theirs. It returns the workload if the Deployment, as it was read, is that one.
func (s *Planner) RunPods(status *v1alpha1.PeerSetStatus, groupsHash string, build func(groupsHash string) (workload.Workload, error)) *workload.Workload {
	deployment := s.Observed.Deployment
	groupsHash = cmp.Or(groupsHash, deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation])
	desired, err := build(groupsHash)
	var current bool
	switch {
	case err != nil:
		err = problem.Stalled(v1alpha1.ReasonInvalidOverride, "%w", err)
	case groupsHash == "":
		err = problem.Progressing(v1alpha1.ReasonWaitingForChild, "the pods wait for their setup key")
	default:
		current, err = s.ApplyWorkload(desired)
	}
	if s.p.Report(err); problem.Is(err, v1alpha1.ReasonInvalidOverride) || problem.Is(err, v1alpha1.ReasonPodsRefused) {
		s.p.Report(s.LeaveForbiddenGroups())
	}
	for _, warning := range desired.Warnings {
		s.p.Warn(v1alpha1.ReasonOverrideIgnored, "%s", warning)
	}
	if plan.Exists(deployment) || err == nil {
		s.RecordPods(status, groupsHash, current || err != nil)
	}
	if !current {
		return nil
	}
	return &desired
}

// RecordPods fills in the counts, and reports what keeps the pods from working. Current says
// that the Deployment, as it was read, is the one that is wanted.
func (s *Planner) RecordPods(status *v1alpha1.PeerSetStatus, groupsHash string, current bool) {
	deployment := s.Observed.Deployment
	status.Replicas, status.ReadyReplicas = deployment.Status.Replicas, deployment.Status.ReadyReplicas
	status.Selector = labels.Set(s.Observed.Names.Selector()).String()
	// Remembered, so that losing a pod later is not mistaken for a rollout.
	revision := deployment.Annotations[plan.AppliedAnnotation]
	if current && (IsRolledOut(deployment) || s.isUpButForAgents()) {
		status.RolledOut = revision
	}
	s.p.Part(peersPart, func() {
		if match, known := s.deleteStalePeers(status.GroupID, groupsHash); known {
			status.Peers, status.ConnectedPeers = match.status()
			status.FormerPeerIDs = s.formerPeers(status.Peers, status.GroupID)
		}
	})
	s.p.Report(s.judge(status.ConnectedPeers, current && status.RolledOut == revision))
}

// ApplyWorkload says whether the Deployment, as it was read, is current.
func (s *Planner) ApplyWorkload(desired workload.Workload) (current bool, err error) {
	if err := plan.ApplyOrDelete(s.p, desired.CASecret, s.Observed.CASecret); err != nil {
		return false, err
	}
	if current, err = s.applyDeployment(desired.Deployment); plan.IsDenial(err) {
		// Nothing tells us when the policy changes.
		return false, adviceFor(s.Observed.Names).deniedByPolicy(err.Error()).Retried()
	} else if err == nil {
		err = plan.ApplyOrDelete(s.p, desired.PDB, s.Observed.Budget)
	}
	if apierrors.IsInvalid(err) && !plan.IsDenial(err) {
		return false, problem.Stalled(v1alpha1.ReasonInvalidOverride, "the API server refuses the result of %s: %w", adviceFor(s.Observed.Names).override, err)
	}
	return current, err
}

func (s *Planner) applyDeployment(desired *appsv1ac.DeploymentApplyConfiguration) (current bool, err error) {
	live, children := s.Observed.Deployment, &s.p.Result.Children
	current, err = plan.ApplyChild(s.p, desired, live)
	if current || err != nil || plan.IsDeleting(live) || desired.Spec.Strategy.RollingUpdate != nil || live.Spec.Strategy.RollingUpdate == nil {
		return current, err
	}
	// Recreate allows no rollingUpdate, and an apply cannot remove one that is a default or another manager's. So a patch goes first.
	last := len(*children) - 1
	apply, patched := (*children)[last], live.DeepCopy()
	*children, patched.Spec.Strategy = (*children)[:last], appsv1.DeploymentStrategy{Type: *desired.Spec.Strategy.Type}
	if err = s.p.ChangeChild(s.Name, plan.ChildChange{Live: live, Patch: patched}); err == nil {
		*children = append(*children, apply)
	}
	return false, err
}

func (a advice) deniedByPolicy(words string) *problem.Problem {
	fix := "Meet it in " + a.override
	if a.hasMode {
		fix = "If it forbids privileges, set spec.mode to Rootless; else meet it in " + a.override
	}
	return problem.Stalled(v1alpha1.ReasonPodsRefused, "an admission policy refuses the pods").WithFix("%s, or exempt the namespace: %s", fix, words)
}
