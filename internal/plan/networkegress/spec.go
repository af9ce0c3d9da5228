package networkegress

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// RequestedRule returns as much of an egress's spec as can work, without local ports, and what is wrong with the rest.
func RequestedRule(egress *v1alpha1.NetworkEgress) (rule v1alpha1.EgressRule, problems error) {
	rule.Egress = plan.KeyOf(egress).String()
	if mistakes := validation.IsDNS1123Label(egress.Name); len(mistakes) > 0 {
		return rule, problem.Invalid("metadata.name", "it is the Service's name too, which %s", mistakes[0])
	}
	if rule.Host, problems = hostOf(egress.Spec.Target); problems != nil {
		return rule, problems
	}
	taken := map[any]bool{}
	for i, port := range egress.Spec.Ports {
		port.Protocol = cmp.Or(port.Protocol, v1alpha1.EgressTCP)
		number := v1alpha1.EgressPort{Port: port.Port, Protocol: port.Protocol}
		if taken[port.Name] || taken[number] {
			problems = errors.Join(problems, problem.Invalid(fmt.Sprintf("spec.ports[%d]", i), "an earlier entry has the name %q or the port %d/%s, so this one is left out", port.Name, port.Port, port.Protocol).
				WithFix("Change or remove it"))
			continue
		}
		taken[port.Name], taken[number] = true, true
		rule.Ports = append(rule.Ports, v1alpha1.ForwardedPort{Name: port.Name, Port: port.Port, Protocol: port.Protocol})
	}
	return rule, problems
}

func hostOf(target v1alpha1.EgressTarget) (string, error) {
	if target.FQDN != nil {
		name, err := address.ParseDomain(strings.TrimSuffix(target.FQDN.Hostname, "."))
		if err != nil {
			return "", plan.Invalid("spec.target.fqdn.hostname", err)
		}
		return name, nil
	}
	if target.IP == nil {
		return "", problem.Invalid("spec.target", "give exactly one of ip and fqdn")
	}
	ip, err := netip.ParseAddr(target.IP.Address)
	if err != nil || !ip.Unmap().IsGlobalUnicast() {
		return "", problem.Invalid("spec.target.ip.address", "%q is not an address that a peer or a resource can have", target.IP.Address).WithFix("Give one such as 100.64.0.7")
	}
	return ip.Unmap().String(), nil
}

// checkEgress holds a target to what an address needs: it reaches all that a policy opens to the router's egress pods.
func checkEgress(n plan.Permissions, router *v1alpha1.NetworkRouter, host string) error {
	if err := cmp.Or(n.CheckRouter(router), plan.CheckRunsPods(router, "pods, so it has no egress")); err != nil || host == "" {
		return err
	}
	target, err := address.Parse(host)
	if err != nil {
		return plan.Invalid("spec.target", err)
	}
	return n.LimitUnlessTrusted(n.Limits.CheckAddress(router.Namespace == n.Limits.Namespace, target))
}

// ruleFor returns the rule that a router's pods were last given for an egress. It has no host if there is none.
func ruleFor(rules []v1alpha1.EgressRule, egress string) v1alpha1.EgressRule {
	if i := slices.IndexFunc(rules, func(rule v1alpha1.EgressRule) bool { return rule.Egress == egress }); i >= 0 {
		return rules[i]
	}
	return v1alpha1.EgressRule{Egress: egress}
}

// narrowedTo returns the part of a rule that another still asks for.
func narrowedTo(rule, requested v1alpha1.EgressRule) v1alpha1.EgressRule {
	rule.Ports = slices.DeleteFunc(slices.Clone(rule.Ports), func(port v1alpha1.ForwardedPort) bool {
		return rule.Host != requested.Host || !slices.ContainsFunc(requested.Ports, func(other v1alpha1.ForwardedPort) bool {
			return other.Port == port.Port && other.Protocol == port.Protocol
		})
	})
	return rule
}

// RouterLabel is on an egress's Service and EndpointSlices, also those of NetBird's own operator.
const (
	RouterLabel                = "netbird.io/egress-router-name"
	egressRouterNamespaceLabel = "netbird.io/egress-router-namespace"
)

// isServiceOf goes by the label too, since a restore may drop owner references.
func isServiceOf(service *corev1.Service, egress *v1alpha1.NetworkEgress) bool {
	if owner := metav1.GetControllerOfNoCopy(service); owner != nil {
		return owner.Kind == v1alpha1.NetworkEgressKind && owner.Name == egress.Name
	}
	return service.Labels[RouterLabel] != "" && len(service.Spec.Selector) == 0
}
