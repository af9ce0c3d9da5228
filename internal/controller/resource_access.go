package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// applyAccess keeps the child AccessPolicy. Settled says that NetBird's policies are no wider than the spec's
// access. BeforeChange, if set, must succeed before the child is given other access than it has.
func (r *resourcePass) applyAccess(ctx context.Context, service *corev1.Service, beforeChange func() error) (settled bool, err error) {
	name := names.ResourcePolicy(r.resource.Name)
	usesDefaults := slices.ContainsFunc(r.resource.Spec.Access, func(access v1alpha1.Access) bool { return len(access.Ports) == 0 })
	if usesDefaults && service == nil {
		// The resource is withdrawn, so the child grants nothing, and can keep its ids.
		return false, nil
	}
	var defaults []v1alpha1.Port
	var portsErr error
	if usesDefaults {
		defaults, portsErr = r.defaultPorts(service)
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
	policy := &v1alpha1.AccessPolicy{}
	if len(spec.Rules) == 0 {
		if err := r.awaitChildGone(ctx, name, policy); err != nil {
			return false, err
		}
		return true, portsErr
	}

	if _, err := r.getChild(ctx, name, policy); err != nil {
		return hasReason(err, v1alpha1.ReasonChildConflict), err
	}
	desired := acv1alpha1.AccessPolicy(name, r.resource.Namespace).WithLabels(r.childLabels()).WithSpec(spec)
	// A first child counts too, unless the resource is older than this object, as after a rebuild.
	changes := policy.Annotations[appliedAnnotation] != digest(desired) && (policy.UID != "" || len(r.resource.Status.Addresses) > 0)
	if changes && beforeChange != nil {
		if err := beforeChange(); err != nil {
			return false, err
		}
	}
	current, err := applyChild(ctx, r.client, r.resource, desired, policy)
	if err != nil {
		return false, err
	}
	if warning := conditions.Get(policy, v1alpha1.WarningCondition); warning != nil {
		r.Warn(warning.Reason, "%s", warning.Message)
	}
	settled = current && hasReported(policy) && conditions.IsTrue(policy, v1alpha1.SyncedCondition)
	return settled, errors.Join(childProblem(policy, name, current), portsErr)
}

func (r *resourcePass) defaultPorts(service *corev1.Service) ([]v1alpha1.Port, error) {
	ports, leftOut := servicePorts(service)
	if len(ports) == 0 {
		return nil, invalid("spec.access", fmt.Errorf("%s has no TCP or UDP port that can be a default (%s); list the ports",
			describe(service), cmp.Or(lifecycle.Summarize(leftOut, ", "), "it has none")))
	}
	if len(leftOut) > 0 {
		r.Warn(v1alpha1.ReasonPortsLeftOut, "access leaves out %s", lifecycle.Summarize(leftOut, ", "))
	}
	return ports, nil
}

// servicePorts returns the ports at which clients reach a Service, and says why any is left out.
func servicePorts(service *corev1.Service) (ports []v1alpha1.Port, leftOut []string) {
	for _, port := range service.Spec.Ports {
		number := port.Port
		// A headless Service's name resolves to its pods, so nothing translates the port.
		headless := service.Spec.ClusterIP == corev1.ClusterIPNone
		if headless && port.TargetPort.IntVal != 0 {
			number = port.TargetPort.IntVal
		}
		next := v1alpha1.Port{Protocol: v1alpha1.Protocol(cmp.Or(port.Protocol, corev1.ProtocolTCP)), Port: number}
		switch {
		case port.Protocol == corev1.ProtocolSCTP:
			leftOut = append(leftOut, fmt.Sprintf("port %d, because NetBird cannot filter SCTP", port.Port))
		case headless && port.TargetPort.Type == intstr.String:
			leftOut = append(leftOut, fmt.Sprintf("port %d, because its targetPort %q is not a number", port.Port, port.TargetPort.StrVal))
		case !slices.Contains(ports, next):
			ports = append(ports, next)
		}
	}
	return ports, leftOut
}

func ruleConfiguration(resource string, access v1alpha1.Access) *acv1alpha1.AccessRuleApplyConfiguration {
	rule := acv1alpha1.AccessRule().WithTo(acv1alpha1.Destination().WithResourceRef(acv1alpha1.LocalReference().WithName(resource)))
	for _, source := range access.From {
		from := acv1alpha1.Source().WithOptional(source.Optional)
		from.GroupReferenceApplyConfiguration = *groupReferenceConfiguration(source.GroupReference)
		rule.WithFrom(from)
	}
	for _, port := range access.Ports {
		opened := acv1alpha1.Port().WithProtocol(port.Protocol)
		if port.Port != 0 {
			opened.WithPort(port.Port)
		}
		if port.EndPort != 0 {
			opened.WithEndPort(port.EndPort)
		}
		rule.WithPorts(opened)
	}
	for _, check := range access.PostureChecks {
		rule.WithPostureChecks(acv1alpha1.PostureCheckReference().WithName(check.Name))
	}
	return rule
}
