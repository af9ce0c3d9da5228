package service

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// groupsByService finds the Groups that were made for a Service, by <namespace>/<name>.
var groupsByService = plan.NewIndex("groupService", &v1alpha1.Group{}, nil, func(group *v1alpha1.Group) []string {
	if owner := metav1.GetControllerOfNoCopy(group); owner != nil && expose.IsFromService(group) {
		return []string{group.Namespace + "/" + owner.Name}
	}
	return nil
})

// policyAccess is what netbird.io/policy gives. Unlike NetBird's own operator, it opens nothing on the policy's other members.
func policyAccess(p *plan.Planner, service *corev1.Service, router v1alpha1.RouterReference, resource *v1alpha1.NetworkResource) (accesses []*acv1alpha1.AccessApplyConfiguration) {
	wanted := plan.Sorted(tenancy.SplitList(service.Annotations[v1alpha1.PolicyAnnotation]))
	if len(wanted) == 0 {
		return nil
	}
	ports, mistake := expose.PolicyPorts(service)
	if len(ports) == 0 {
		p.Notify(expose.InvalidAnnotation, "%w", cmp.Or(mistake, error(problem.InAnnotation(expose.InvalidAnnotation, v1alpha1.PolicyAnnotation, "none of the Service's ports is left to open"))))
		return nil
	}
	var standIn v1alpha1.AccessRule
	for _, group := range plan.Sorted(tenancy.SplitList(service.Annotations[v1alpha1.PolicySourceGroupsAnnotation])) {
		standIn.From = append(standIn.From, v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: group}})
	}
	standIn.Ports = ports
	for _, name := range wanted {
		key, policy := types.NamespacedName{Namespace: router.Namespace, Name: name}, &v1alpha1.AccessPolicy{}
		presence := plan.Absent
		if p.Settings.Watches(key.Namespace) {
			presence = p.Input.Cluster.Lookup(key, policy)
		}
		switch found := presence == plan.Found && !plan.IsDeleting(policy); {
		case presence == plan.Unknown:
			p.Announce(plan.Unreadable(v1alpha1.ReasonRetrying, v1alpha1.AccessPolicyKind, key))
			for _, access := range joinedBy(resource, wanted) {
				accesses = appendAccess(accesses, v1alpha1.AccessRule{From: access.From, Ports: access.Ports, PostureChecks: access.PostureChecks}, commonPorts(ports, access.Ports))
			}
		case !found && len(standIn.From) == 0:
			p.Announce(problem.InAnnotation(expose.InvalidAnnotation, v1alpha1.PolicyAnnotation, "AccessPolicy %s does not exist", key).
				WithFix("Name the groups in %s", v1alpha1.PolicySourceGroupsAnnotation))
		case !found:
			accesses = appendAccess(accesses, standIn, ports)
		case policy.Spec.ExpiresAt != nil:
			p.Announce(problem.InAnnotation(expose.InvalidAnnotation, v1alpha1.PolicyAnnotation, "%s expires, so it cannot be joined", plan.Describe(policy)))
		default:
			for _, rule := range policy.Spec.Rules {
				accesses = appendAccess(accesses, rule, ports)
			}
		}
	}
	return accesses
}

// joinedAnnotation, on a resource, has the number of entries in its access that netbird.io/policy gave, and that annotation's names.
const joinedAnnotation = "netbird.io/joined-policies"

// joinedBy returns those entries, unless one of the policies that gave them is no longer named.
func joinedBy(resource *v1alpha1.NetworkResource, policies []string) []v1alpha1.Access {
	number, list, _ := strings.Cut(resource.Annotations[joinedAnnotation], " ")
	if count, err := strconv.ParseUint(number, 10, 16); err == nil && netbird.IDs(tenancy.SplitList(list)).Within(policies) {
		return resource.Spec.Access[:min(int(count), len(resource.Spec.Access))]
	}
	return nil
}

func commonPorts(ports, others []v1alpha1.Port) []v1alpha1.Port {
	return slices.DeleteFunc(slices.Clone(ports), func(port v1alpha1.Port) bool { return !slices.Contains(others, port) })
}

// appendAccess gives a rule's sources those of the ports whose protocol the rule opens. A localRef would name another Group here.
func appendAccess(accesses []*acv1alpha1.AccessApplyConfiguration, rule v1alpha1.AccessRule, ports []v1alpha1.Port) []*acv1alpha1.AccessApplyConfiguration {
	access := acv1alpha1.Access().WithPorts(childspec.Ports(slices.DeleteFunc(slices.Clone(ports), func(port v1alpha1.Port) bool {
		return !slices.ContainsFunc(rule.Ports, func(open v1alpha1.Port) bool {
			return open.Protocol == v1alpha1.ProtocolAll || cmp.Or(open.Protocol, v1alpha1.ProtocolTCP) == port.Protocol
		})
	}))...)
	for _, source := range rule.From {
		if source.LocalRef == nil {
			access.WithFrom(childspec.Source(source))
		}
	}
	for _, check := range rule.PostureChecks {
		access.WithPostureChecks(acv1alpha1.PostureCheckReference().WithName(check.Name))
	}
	repeated := slices.ContainsFunc(accesses, func(other *acv1alpha1.AccessApplyConfiguration) bool { return digest.Of(other) == digest.Of(access) })
	if repeated || len(access.From) == 0 || len(access.Ports) == 0 {
		return accesses
	}
	return append(accesses, access)
}

// keepGroups gives an exposed Service a Group for each name, since NetBird's own operator makes those that are missing.
func keepGroups(p *plan.Planner, service *corev1.Service, groups []string) {
	var wanted []string
	for _, group := range groups {
		name, live := names.ServiceGroup(service.Name, group), &v1alpha1.Group{}
		wanted = append(wanted, name)
		p.Input.Cluster.Get(p.LocalKey(name), live)
		p.Report(plan.ApplyOrDelete(p, acv1alpha1.Group(name, service.Namespace).WithSpec(acv1alpha1.GroupSpec().WithName(group)).
			WithLabels(p.Settings.ChildLabels()).WithLabels(map[string]string{expose.FromServiceLabel: "true"}), live))
	}
	for _, live := range plan.Find[*v1alpha1.Group](p.Input.Cluster, groupsByService, plan.KeyOf(service).String()) {
		if !slices.Contains(wanted, live.Name) {
			_, err := p.DeleteChild(live)
			p.Report(err)
		}
	}
}

func areGroupsMade(p *plan.Planner, service *corev1.Service) bool {
	return !slices.ContainsFunc(plan.Find[*v1alpha1.Group](p.Input.Cluster, groupsByService, plan.KeyOf(service).String()), func(group *v1alpha1.Group) bool {
		return group.Status.GroupID == "" && !plan.IsTrue(group, v1alpha1.StalledCondition)
	})
}
