package plan

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/problem"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// applyWorkload says whether the Deployment, as it was read, is current.
func (s *peerSet) applyWorkload(desired workload.Workload) (current bool, err error) {
	if err := applyOrDelete(s.p, desired.CASecret, s.observed.CASecret); err != nil {
		return false, err
	}
	if current, err = s.applyDeployment(desired.Deployment); isDenial(err) {
		// Nothing tells us when the policy changes.
		return false, deniedByPolicy(err.Error()).Retried()
	} else if err == nil {
		err = applyOrDelete(s.p, desired.PDB, s.observed.Budget)
	}
	if apierrors.IsInvalid(err) && !isDenial(err) {
		return false, problem.Stalled(v1alpha1.ReasonInvalidOverride, "the API server refuses the result of spec.workloadOverride: %w", err)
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

func deniedByPolicy(words string) *problem.Problem {
	return problem.Stalled(v1alpha1.ReasonPodsRefused,
		"an admission policy refuses the pods. If it forbids privileges, set spec.mode to Rootless; else meet it in spec.workloadOverride, or exempt the namespace: %s", words)
}
