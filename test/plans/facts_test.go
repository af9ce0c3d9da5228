package plans_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// facts lists all access that is in force, by its effect. It shares no code with the plans.
func (s *simulation) facts() []string {
	return plan.Sorted(slices.Concat(s.reachFacts(), s.rowFacts(), s.podFacts(), s.egressFacts()))
}

func (s *simulation) reachFacts() (facts []string) {
	whole := (&fixture{remote: remote{Contents: s.NetBird.Contents}}).reachAccount()
	for _, group := range []string{"devs", "guests", "ops"} {
		laptop := reach.LaptopIn(whole, group)
		for _, resource := range whole.Resources {
			for _, port := range []int{22, 80, 443, 5432} {
				if address := strings.TrimSuffix(resource.Address, "/32"); laptop.Passing("managed").Reaches(address, reach.TCP(port)) {
					facts = append(facts, fmt.Sprint(group, " reaches ", address, ":", port))
				}
			}
		}
		for _, zone := range whole.Zones {
			for _, record := range zone.Records {
				if len(laptop.Resolve(record.Name)) > 0 {
					facts = append(facts, group+" resolves "+record.Name)
				}
			}
		}
	}
	return facts
}

func (s *simulation) rowFacts() (facts []string) {
	add := func(holds bool, ids []string, fact string) {
		for _, id := range ids {
			if holds {
				facts = append(facts, listOf([]string{id})+" "+fact)
			}
		}
	}
	for _, key := range s.NetBird.SetupKeys {
		name, _ := account.SplitMarker(key.Name)
		add(!key.Revoked, key.AutoGroups, "is joined by key "+name)
	}
	for _, resource := range s.NetBird.Resources {
		add(resource.Enabled, resource.Groups, "holds "+resource.Name)
		add(resource.Enabled, []string{resource.Name}, "is routed")
	}
	for _, service := range s.NetBird.ProxyServices {
		add(service.Settings.Enabled, slices.Concat(service.Settings.AccessGroups, service.Settings.Auth.SSO.Groups), "enters "+service.Settings.Domain)
	}
	for _, lookups := range s.NetBird.NameserverGroups {
		for _, domain := range lookups.Domains {
			add(lookups.Enabled, lookups.Groups, "asks "+lookups.Servers[0].IP+" for "+domain)
		}
	}
	for _, entry := range s.NetBird.Routers {
		add(entry.Enabled, slices.DeleteFunc(slices.Clone(entry.PeerGroups), func(id string) bool { return !strings.HasPrefix(id, idOf("")) }), "routes a network")
	}
	for _, token := range s.NetBird.ProxyTokens {
		name, _ := account.SplitMarker(token.Name)
		add(true, []string{name}, "has a token")
	}
	return facts
}

func callersOf(secret *corev1.Secret) (callers []string) {
	directory, _ := identity.Decode(secret.Data)
	for _, caller := range directory.ByAddress {
		for _, group := range caller.Groups {
			callers = append(callers, caller.User+" is passed on in "+group)
		}
	}
	return plan.Sorted(callers)
}

func (s *simulation) podFacts() (facts []string) {
	if slices.ContainsFunc(objectsOf[*corev1.Pod](s), func(pod *corev1.Pod) bool { return pod.Labels[names.NameLabel] == names.Proxy("").App }) {
		for _, secret := range objectsOf[*corev1.Secret](s) {
			facts = append(facts, callersOf(secret)...)
		}
	}
	for _, service := range objectsOf[*corev1.Service](s) {
		if service.Name == names.ReverseProxyService("apps") && len(plan.Find[*corev1.Pod](s.Engine.Input(s.t.Context(), nil).Cluster, plan.PodsBySet, plan.PeerSetKey(namespace, names.ReverseProxy("apps")))) > 0 {
			facts = append(facts, "the reverse proxy is public")
		}
	}
	for _, profile := range objectsOf[*v1alpha1.SidecarProfile](s) {
		for _, app := range []string{"web", "batch"} {
			if sidecarprofile.ProfileFor(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": app}}}, []v1alpha1.SidecarProfile{*profile}) != nil {
				facts = append(facts, "new pods of "+app+" get a client")
			}
		}
	}
	return facts
}

// egressFacts follows each port of a Service's slices through the NetworkPolicy to a pod's rule.
func (s *simulation) egressFacts() (facts []string) {
	callers, targets := map[int32][]networkingv1.NetworkPolicyPeer{}, map[int32]string{}
	for _, policy := range objectsOf[*networkingv1.NetworkPolicy](s) {
		for _, ingress := range policy.Spec.Ingress {
			for _, port := range ingress.Ports {
				callers[port.Port.IntVal] = ingress.From
			}
		}
	}
	for _, pod := range objectsOf[*corev1.Pod](s) {
		var rules []v1alpha1.EgressRule
		s.must(json.Unmarshal([]byte(cmp.Or(pod.Annotations[workload.EgressRulesAnnotation], "[]")), &rules))
		for _, rule := range rules {
			for _, port := range rule.Ports {
				targets[port.LocalPort] = fmt.Sprint(rule.Host, ":", port.Port)
			}
		}
	}
	for _, slice := range objectsOf[*discoveryv1.EndpointSlice](s) {
		for _, port := range slice.Ports {
			for _, caller := range callers[*port.Port] {
				if target := targets[*port.Port]; target != "" && len(slice.Endpoints) > 0 {
					facts = append(facts, "pods of "+caller.PodSelector.MatchLabels["app"]+" reach "+target)
				}
			}
		}
	}
	return facts
}
