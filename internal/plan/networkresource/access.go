package networkresource

import (
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

type wantedAccess struct {
	// policy is nil if there should be none.
	policy *acv1alpha1.AccessPolicyApplyConfiguration
	// frozen leaves the child as it is. The resource is withdrawn then, so the child grants nothing, and can keep its ids.
	frozen bool
	// changes says that the child is to give other access than it does.
	changes  bool
	portsErr error
}

func (r *resourcePlanner) wantedAccess(service *corev1.Service) (wanted wantedAccess) {
	if r.wantsPerHost() {
		return wanted
	}
	var defaults []v1alpha1.Port
	if slices.ContainsFunc(r.resource.Spec.Access, func(access v1alpha1.Access) bool { return len(access.Ports) == 0 }) {
		if service == nil {
			return wantedAccess{frozen: true}
		}
		defaults, wanted.portsErr = r.defaultPorts(service)
	}
	spec := acv1alpha1.AccessPolicySpec().WithDeletionPolicy(r.resource.Spec.DeletionPolicy)
	for _, access := range r.resource.Spec.Access {
		if len(access.Ports) == 0 {
			access.Ports = defaults
		}
		if len(access.Ports) > 0 {
			spec.WithRules(childspec.Rule(r.resource.Name, access))
		}
	}
	if len(spec.Rules) == 0 {
		return wanted
	}
	wanted.policy = acv1alpha1.AccessPolicy(names.ResourcePolicy(r.resource.Name), r.resource.Namespace).WithLabels(r.p.Settings.ChildLabels()).WithSpec(spec)
	// A first child counts too, unless the resource is older than this object, as after a rebuild.
	wanted.changes = plan.CheckChild(r.policy, r.resource) == nil && r.policy.Annotations[plan.AppliedAnnotation] != digest.Of(wanted.policy) &&
		(plan.Exists(r.policy) || len(r.resource.Status.Addresses) > 0)
	return wanted
}

// applyAccess keeps the child AccessPolicy, and returns what keeps it from being in force.
func (r *resourcePlanner) applyAccess(wanted wantedAccess) error {
	if wanted.frozen {
		return nil
	}
	if wanted.policy == nil {
		return errors.Join(r.p.AwaitChildGone(r.policy), wanted.portsErr)
	}
	return errors.Join(plan.KeepChild(r.p, wanted.policy, r.policy), wanted.portsErr)
}

// isAccessSettled says that NetBird's policies are no wider than the spec's access.
func (r *resourcePlanner) isAccessSettled(wanted wantedAccess, accessErr error) bool {
	if plan.CheckChild(r.policy, r.resource) != nil {
		return true
	}
	if wanted.policy == nil {
		return !plan.Exists(r.policy)
	}
	applying := problem.Is(accessErr, v1alpha1.ReasonWaitingForChild) || r.p.Input.ChildErrors[plan.ChildKey{Kind: v1alpha1.AccessPolicyKind, Name: *wanted.policy.Name}] != nil || plan.IsDeleting(r.policy)
	return !applying && plan.HasReported(r.policy) && plan.IsTrue(r.policy, v1alpha1.SyncedCondition)
}

// isChildStuck says that the operator has let the child go, and someone else's finalizer holds it.
func (r *resourcePlanner) isChildStuck() bool {
	return plan.IsDeleting(r.policy) && !slices.Contains(r.policy.Finalizers, names.Finalizer(v1alpha1.AccessPolicyKind))
}

func (r *resourcePlanner) defaultPorts(service *corev1.Service) ([]v1alpha1.Port, error) {
	ports, leftOut := expose.ServicePorts(service, r.resource.Status.TargetPorts)
	if len(ports) == 0 && slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return expose.HasNamedTarget(service, port) }) {
		return nil, problem.Waiting(v1alpha1.ReasonPortsLeftOut, "access has no port yet: it leaves out %s", problem.Summarize(leftOut, ", "))
	}
	if len(ports) == 0 {
		return nil, problem.Invalid("spec.access", "%s has no TCP or UDP port that can be a default (%s); list the ports",
			plan.Describe(service), cmp.Or(problem.Summarize(leftOut, ", "), "it has none"))
	}
	if len(leftOut) > 0 {
		r.p.Warn(v1alpha1.ReasonPortsLeftOut, "access leaves out %s", problem.Summarize(leftOut, ", "))
	}
	if len(ports) <= expose.MaxRulePorts {
		return ports, nil
	}
	// The ports that are open stay so, and the rest of an edit, such as a removed source, still takes effect.
	refusal := problem.Invalid("spec.access", "%s has %d ports, and the limit for a default is %d; list the ports, with ranges", plan.Describe(service), len(ports), expose.MaxRulePorts)
	ports = slices.DeleteFunc(ports, func(port v1alpha1.Port) bool {
		return !slices.ContainsFunc(r.policy.Spec.Rules, func(rule v1alpha1.AccessRule) bool { return slices.Contains(rule.Ports, port) })
	})
	return ports[:min(len(ports), expose.MaxRulePorts)], refusal
}
