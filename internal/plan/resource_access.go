package plan

import (
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// maxRulePorts is the schema's limit on an AccessPolicy's rule.
const maxRulePorts = 256

// wantedAccess is what the child AccessPolicy should be.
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
			spec.WithRules(ruleConfiguration(r.resource.Name, access))
		}
	}
	if len(spec.Rules) == 0 {
		return wanted
	}
	wanted.policy = acv1alpha1.AccessPolicy(names.ResourcePolicy(r.resource.Name), r.resource.Namespace).WithLabels(r.p.settings.childLabels()).WithSpec(spec)
	// A first child counts too, unless the resource is older than this object, as after a rebuild.
	wanted.changes = CheckChild(r.policy, r.resource) == nil && r.policy.Annotations[AppliedAnnotation] != digest.Of(wanted.policy) &&
		(exists(r.policy) || len(r.resource.Status.Addresses) > 0)
	return wanted
}

// applyAccess keeps the child AccessPolicy, and returns what keeps it from being in force.
func (r *resourcePlanner) applyAccess(wanted wantedAccess) error {
	if wanted.frozen {
		return nil
	}
	if wanted.policy == nil {
		return errors.Join(r.p.awaitChildGone(r.policy), wanted.portsErr)
	}
	if err := CheckChild(r.policy, r.resource); err != nil {
		return err
	}
	current, err := applyChild(r.p, wanted.policy, r.policy)
	if err != nil {
		return err
	}
	r.p.passOnWarnings(r.policy)
	return errors.Join(childProblem(r.policy, *wanted.policy.Name, current), wanted.portsErr)
}

// isAccessSettled says that NetBird's policies are no wider than the spec's access.
func (r *resourcePlanner) isAccessSettled(wanted wantedAccess, accessErr error) bool {
	if CheckChild(r.policy, r.resource) != nil {
		return true
	}
	if wanted.policy == nil {
		return !exists(r.policy)
	}
	applying := problem.Is(accessErr, v1alpha1.ReasonWaitingForChild) || r.p.in.ChildErrors[ChildKey{Kind: v1alpha1.AccessPolicyKind, Name: *wanted.policy.Name}] != nil || IsDeleting(r.policy)
	return !applying && hasReported(r.policy) && isTrue(r.policy, v1alpha1.SyncedCondition)
}

// isChildStuck says that the operator has let the child go, and someone else's finalizer holds it.
func (r *resourcePlanner) isChildStuck() bool {
	return IsDeleting(r.policy) && !slices.Contains(r.policy.Finalizers, names.Finalizer(v1alpha1.AccessPolicyKind))
}

func (r *resourcePlanner) defaultPorts(service *corev1.Service) ([]v1alpha1.Port, error) {
	ports, leftOut := servicePorts(service, r.resource.Status.TargetPorts)
	if len(ports) == 0 && slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return hasNamedTarget(service, port) }) {
		return nil, problem.Waiting(v1alpha1.ReasonPortsLeftOut, "access has no port yet: it leaves out %s", problem.Summarize(leftOut, ", "))
	}
	if len(ports) == 0 {
		return nil, problem.Invalid("spec.access", "%s has no TCP or UDP port that can be a default (%s); list the ports",
			Describe(service), cmp.Or(problem.Summarize(leftOut, ", "), "it has none"))
	}
	if len(leftOut) > 0 {
		r.p.warn(v1alpha1.ReasonPortsLeftOut, "access leaves out %s", problem.Summarize(leftOut, ", "))
	}
	if len(ports) <= maxRulePorts {
		return ports, nil
	}
	// The ports that are open stay so, and the rest of an edit, such as a removed source, still takes effect.
	refusal := problem.Invalid("spec.access", "%s has %d ports, and the limit for a default is %d; list the ports, with ranges", Describe(service), len(ports), maxRulePorts)
	ports = slices.DeleteFunc(ports, func(port v1alpha1.Port) bool {
		return !slices.ContainsFunc(r.policy.Spec.Rules, func(rule v1alpha1.AccessRule) bool { return slices.Contains(rule.Ports, port) })
	})
	return ports[:min(len(ports), maxRulePorts)], refusal
}

func ruleConfiguration(resource string, access v1alpha1.Access) *acv1alpha1.AccessRuleApplyConfiguration {
	rule := acv1alpha1.AccessRule().WithTo(acv1alpha1.Destination().WithResourceRef(acv1alpha1.LocalReference().WithName(resource)))
	for _, source := range access.From {
		rule.WithFrom(sourceConfiguration(source))
	}
	rule.WithPorts(portConfigurations(access.Ports)...)
	for _, check := range access.PostureChecks {
		rule.WithPostureChecks(acv1alpha1.PostureCheckReference().WithName(check.Name))
	}
	return rule
}

func sourceConfiguration(source v1alpha1.Source) *acv1alpha1.SourceApplyConfiguration {
	from := acv1alpha1.Source().WithOptional(source.Optional)
	from.GroupReferenceApplyConfiguration = *groupReferenceConfiguration(source.GroupReference)
	return from
}

func portConfigurations(ports []v1alpha1.Port) (configurations []*acv1alpha1.PortApplyConfiguration) {
	for _, port := range ports {
		opened := acv1alpha1.Port().WithProtocol(port.Protocol)
		if port.Port != 0 {
			opened.WithPort(port.Port)
		}
		if port.EndPort != 0 {
			opened.WithEndPort(port.EndPort)
		}
		configurations = append(configurations, opened)
	}
	return configurations
}
