package plan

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
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// policyAnnotations take effect only with netbird.io/expose and netbird.io/policy.
var policyAnnotations = []string{v1alpha1.PolicySourceGroupsAnnotation, v1alpha1.PolicyPortsAnnotation, v1alpha1.PolicyProtocolAnnotation}

// GroupsByService finds the Groups that were made for a Service, by <namespace>/<name>.
var GroupsByService = newIndex("groupService", &v1alpha1.Group{}, nil, func(group *v1alpha1.Group) []string {
	if owner := metav1.GetControllerOfNoCopy(group); owner != nil && IsFromService(group) {
		return []string{group.Namespace + "/" + owner.Name}
	}
	return nil
})

// usesExpose says that netbird.io/expose decides. Our own ways win, so a Service that has both keeps its address and its access.
func usesExpose(service *corev1.Service) bool {
	_, exposed := service.Annotations[v1alpha1.ExposeAnnotation]
	_, routed := service.Annotations[v1alpha1.NetworkRouterAnnotation]
	return exposed && !routed && !HasOurClass(service)
}

// IsExposeOff says that netbird.io/expose reads as no. NetBird's own operator exposes the Service all the same.
func IsExposeOff(service *corev1.Service) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(strings.TrimSpace(service.Annotations[v1alpha1.ExposeAnnotation])))
}

// exposeRouter is the default router. If that flag goes, a Service that is exposed already stays where it is.
func (s *Settings) exposeRouter(resource *v1alpha1.NetworkResource) v1alpha1.RouterReference {
	if s.DefaultRouter.Name == "" && IsFromService(resource) && resource.Spec.Via == v1alpha1.ViaDNS {
		return resource.Spec.NetworkRouterRef
	}
	return s.DefaultRouter
}

// ExposedName is the name that NetBird's own operator gives an exposed Service's resource by default.
func ExposedName(service *corev1.Service) string { return service.Namespace + "-" + service.Name }

// ExposedGroups returns the groups that it puts the resource in.
func ExposedGroups(service *corev1.Service, clusterName string) []string {
	if list, annotated := service.Annotations[v1alpha1.GroupsAnnotation]; annotated {
		return sorted(tenancy.SplitList(list))
	}
	return []string{clusterName + "-" + ExposedName(service)}
}

// PolicyPorts returns the Service's ports that its annotations let policies open. With a mistake there are none.
func PolicyPorts(service *corev1.Service) (ports []v1alpha1.Port, mistake error) {
	annotations := annotationsOf(service)
	protocol, oneProtocol := annotations[v1alpha1.PolicyProtocolAnnotation]
	if protocol = strings.ToUpper(strings.TrimSpace(protocol)); oneProtocol && protocol != string(corev1.ProtocolTCP) && protocol != string(corev1.ProtocolUDP) {
		return nil, problem.InAnnotation(invalidAnnotation, v1alpha1.PolicyProtocolAnnotation, "%q opens nothing", service.Annotations[v1alpha1.PolicyProtocolAnnotation]).
			WithFix("Write tcp or udp")
	}
	list, somePorts := annotations[v1alpha1.PolicyPortsAnnotation]
	var numbers []int32
	for _, entry := range tenancy.SplitList(list) {
		number, err := strconv.ParseUint(entry, 10, 16)
		if err != nil {
			return nil, problem.InAnnotation(invalidAnnotation, v1alpha1.PolicyPortsAnnotation, "%q is not a port's number, so nothing is opened", entry)
		}
		numbers = append(numbers, int32(number))
	}
	for _, port := range service.Spec.Ports {
		own := cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if own != corev1.ProtocolSCTP && (!oneProtocol || string(own) == protocol) && (!somePorts || slices.Contains(numbers, port.Port)) {
			ports = append(ports, v1alpha1.Port{Protocol: v1alpha1.Protocol(own), Port: port.Port})
		}
	}
	return ports, nil
}

// policyAccess is what netbird.io/policy gives. Unlike NetBird's own operator, it opens nothing on the policy's other members.
func (p *planner) policyAccess(service *corev1.Service, router v1alpha1.RouterReference, resource *v1alpha1.NetworkResource) (accesses []*acv1alpha1.AccessApplyConfiguration) {
	wanted := sorted(tenancy.SplitList(service.Annotations[v1alpha1.PolicyAnnotation]))
	if len(wanted) == 0 {
		return nil
	}
	ports, mistake := PolicyPorts(service)
	if len(ports) == 0 {
		p.notify(invalidAnnotation, "%w", cmp.Or(mistake, error(problem.InAnnotation(invalidAnnotation, v1alpha1.PolicyAnnotation, "none of the Service's ports is left to open"))))
		return nil
	}
	var standIn v1alpha1.AccessRule
	for _, group := range sorted(tenancy.SplitList(service.Annotations[v1alpha1.PolicySourceGroupsAnnotation])) {
		standIn.From = append(standIn.From, v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: group}})
	}
	standIn.Ports = ports
	for _, name := range wanted {
		key, policy := types.NamespacedName{Namespace: router.Namespace, Name: name}, &v1alpha1.AccessPolicy{}
		presence := Absent
		if p.settings.Watches(key.Namespace) {
			presence = p.in.Cluster.Lookup(key, policy)
		}
		switch found := presence == Found && !IsDeleting(policy); {
		case presence == Unknown:
			p.announce(unreadable(v1alpha1.ReasonRetrying, v1alpha1.AccessPolicyKind, key))
			for _, access := range joinedBy(resource, wanted) {
				accesses = appendAccess(accesses, v1alpha1.AccessRule{From: access.From, Ports: access.Ports, PostureChecks: access.PostureChecks}, commonPorts(ports, access.Ports))
			}
		case !found && len(standIn.From) == 0:
			p.announce(problem.InAnnotation(invalidAnnotation, v1alpha1.PolicyAnnotation, "AccessPolicy %s does not exist", key).
				WithFix("Name the groups in %s", v1alpha1.PolicySourceGroupsAnnotation))
		case !found:
			accesses = appendAccess(accesses, standIn, ports)
		case policy.Spec.ExpiresAt != nil:
			p.announce(problem.InAnnotation(invalidAnnotation, v1alpha1.PolicyAnnotation, "%s expires, so it cannot be joined", Describe(policy)))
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
	access := acv1alpha1.Access().WithPorts(portConfigurations(slices.DeleteFunc(slices.Clone(ports), func(port v1alpha1.Port) bool {
		return !slices.ContainsFunc(rule.Ports, func(open v1alpha1.Port) bool {
			return open.Protocol == v1alpha1.ProtocolAll || cmp.Or(open.Protocol, v1alpha1.ProtocolTCP) == port.Protocol
		})
	}))...)
	for _, source := range rule.From {
		if source.LocalRef == nil {
			access.WithFrom(sourceConfiguration(source))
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
func (p *planner) keepGroups(service *corev1.Service, groups []string) {
	var wanted []string
	for _, group := range groups {
		name, live := names.ServiceGroup(service.Name, group), &v1alpha1.Group{}
		wanted = append(wanted, name)
		p.in.Cluster.Get(p.local(name), live)
		p.report(applyOrDelete(p, acv1alpha1.Group(name, service.Namespace).WithSpec(acv1alpha1.GroupSpec().WithName(group)).
			WithLabels(p.settings.childLabels()).WithLabels(map[string]string{fromServiceLabel: "true"}), live))
	}
	for _, live := range Find[*v1alpha1.Group](p.in.Cluster, GroupsByService, KeyOf(service).String()) {
		if !slices.Contains(wanted, live.Name) {
			_, err := p.deleteChild(live)
			p.report(err)
		}
	}
}

func (p *planner) areGroupsMade(service *corev1.Service) bool {
	return !slices.ContainsFunc(Find[*v1alpha1.Group](p.in.Cluster, GroupsByService, KeyOf(service).String()), func(group *v1alpha1.Group) bool {
		return group.Status.GroupID == "" && !isTrue(group, v1alpha1.StalledCondition)
	})
}
