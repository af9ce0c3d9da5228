package clusterproxy

import (
	"errors"

	rbacv1 "k8s.io/api/rbac/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	rbacv1ac "k8s.io/client-go/applyconfigurations/rbac/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// applyRights lets the pods read the identities and ask for new ones, and nothing else.
func (c *proxyPlanner) applyRights(serviceAccount string) error {
	name, namespace, labels := c.peers.Name, c.proxy.Namespace, c.p.Settings.ChildLabels()
	requests := names.ProxyRequests(c.proxy.Name)
	onSecret := func(secret string, verbs ...string) *rbacv1ac.PolicyRuleApplyConfiguration {
		return rbacv1ac.PolicyRule().WithAPIGroups("").WithResources("secrets").WithResourceNames(secret).WithVerbs(verbs...)
	}
	role := rbacv1ac.Role(name, namespace).WithLabels(labels).
		WithRules(onSecret(names.ProxyIdentities(c.proxy.Name), "get", "list", "watch"), onSecret(requests, "patch"))
	// Someone else's Role or Secret of that name must not be handed to the ServiceAccount.
	if err := errors.Join(plan.CheckChild(c.observed.Identities, c.proxy), plan.ApplyOrDelete(c.p, corev1ac.Secret(requests, namespace).WithLabels(labels), c.observed.Requests)); err != nil {
		return err
	}
	if err := plan.ApplyOrDelete(c.p, role, c.observed.Role); err != nil {
		return err
	}
	return plan.ApplyOrDelete(c.p, rbacv1ac.RoleBinding(name, namespace).WithLabels(labels).
		WithRoleRef(rbacv1ac.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind("Role").WithName(name)).
		WithSubjects(rbacv1ac.Subject().WithKind(rbacv1.ServiceAccountKind).WithNamespace(namespace).WithName(serviceAccount)), c.observed.Binding)
}

// applyAccess keeps the child AccessPolicy, and returns what keeps it from being in force.
func (c *proxyPlanner) applyAccess() error {
	policy := c.observed.Policy
	if len(c.proxy.Spec.Access) == 0 {
		return c.p.AwaitChildGone(policy)
	}
	ownGroup := childspec.GroupReference(v1alpha1.GroupReference{LocalRef: &v1alpha1.LocalReference{Name: c.peers.Name}})
	spec := acv1alpha1.AccessPolicySpec().WithDeletionPolicy(c.proxy.Spec.DeletionPolicy)
	for _, access := range c.proxy.Spec.Access {
		rule := childspec.Rule("", v1alpha1.Access{
			From: access.From, PostureChecks: access.PostureChecks, Ports: []v1alpha1.Port{{Protocol: v1alpha1.ProtocolTCP, Port: workload.ProxyPort}},
		})
		rule.To = nil
		spec.WithRules(rule.WithTo(acv1alpha1.Destination().WithGroup(ownGroup)))
	}
	return plan.KeepChild(c.p, acv1alpha1.AccessPolicy(c.peers.Name, c.proxy.Namespace).WithLabels(c.p.Settings.ChildLabels()).WithSpec(spec), policy)
}
