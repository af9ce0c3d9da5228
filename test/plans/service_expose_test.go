package plans_test

import (
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const webDomain = "web.shop.svc.east.local"

func TestTheExposeAnnotation(t *testing.T) {
	type annotations = map[string]string
	exposing := func(siblings annotations) func(*fixture) {
		return func(f *fixture) {
			whole := annotations{v1alpha1.ExposeAnnotation: "true"}
			maps.Copy(whole, siblings)
			f.find(webService).SetAnnotations(whole)
			f.settle()
		}
	}
	defaultRouter := func(name string) func(*fixture) {
		return func(f *fixture) {
			f.settings.DefaultRouter = v1alpha1.RouterReference{Namespace: namespace, Name: name}
		}
	}
	const policy, sources = v1alpha1.PolicyAnnotation, v1alpha1.PolicySourceGroupsAnnotation
	staff := func(more string) func(*fixture) {
		return declaring(ref{v1alpha1.AccessPolicyKind, "staff"}, more+"rules: [{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 1}]}]")
	}
	group := ref{v1alpha1.GroupKind, names.ServiceGroup("web", "east-shop-web")}
	unexposing := all(exposing(nil), func(f *fixture) { f.find(webService).SetAnnotations(nil) }, passOf(webService), settling)
	hasGroup := func(want bool) func(*fixture) {
		return func(f *fixture) {
			f.t.Helper()
			expect(f, "the group is in NetBird", len(f.input().Account.Groups().Find(account.Named("east-shop-web"))) == 1, want)
			expect(f, "the Group is left", f.exists(group), false)
		}
	}
	morePorts := func(f *fixture) {
		service := get[*corev1.Service](f, "web")
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Port: 9090}, corev1.ServicePort{Port: 443, Protocol: corev1.ProtocolUDP})
	}
	runCases(t, webService, all(withRouter, withWebService, morePorts, defaultRouter("prod")), []planCase{
		{name: "routes the cluster name, with the old defaults and no access", when: exposing(nil), then: all(expectOpen("devs", webDomain, ""), func(f *fixture) {
			resource := f.remote.Resources[0]
			expect(f, "resource", []string{resource.Name, resource.Address, row(f.remote.Groups, resource.Groups[0]).Name}, []string{"shop-web", webDomain, "east-shop-web"})
		})},
		{name: "makes the groups that are missing", when: exposing(annotations{v1alpha1.GroupsAnnotation: "ops, Shop tools", v1alpha1.ResourceNameAnnotation: "Web"}), then: func(f *fixture) {
			expect(f, "name", f.remote.Resources[0].Name, "Web")
			expect(f, "groups", []string(f.remote.Resources[0].Groups), []string{"group-2", idOf("ops")})
		}},
		{name: "lets the source groups in", when: exposing(annotations{policy: "a,b", sources: "devs"}), then: expectOpen("devs", webDomain, "tcp/443 tcp/9090 udp/443")},
		{
			name: "filters the ports", then: expectOpen("devs", webDomain, "tcp/443"),
			when: exposing(annotations{policy: "a", sources: "devs", v1alpha1.PolicyPortsAnnotation: "443, 22", v1alpha1.PolicyProtocolAnnotation: "tcp"}),
		},
		{
			name: "opens nothing with a port that is no number", when: exposing(annotations{policy: "a", sources: "devs", v1alpha1.PolicyPortsAnnotation: "https"}),
			notices: []string{"InvalidAnnotation: https"}, then: expectOpen("devs", webDomain, ""),
		},
		{
			name: "opens nothing with an empty list of ports", when: exposing(annotations{policy: "a", sources: "devs", v1alpha1.PolicyPortsAnnotation: ""}),
			notices: []string{"InvalidAnnotation: none of the Service's ports"}, then: expectOpen("devs", webDomain, ""),
		},
		{name: "opens nothing without a policy", when: exposing(annotations{sources: "devs"}), notices: []string{"InvalidAnnotation: no effect without " + policy}, then: expectOpen("devs", webDomain, "")},
		{
			name: "joins a policy for its protocols, in place of the source groups", when: all(staff(""), exposing(annotations{policy: "staff", sources: "devs"})),
			then: all(expectOpen("ops", webDomain, "tcp/443 tcp/9090"), expectOpen("devs", webDomain, "")),
		},
		{
			name: "does not join one that expires", when: all(staff("expiresAt: '2031-01-01T00:00:00Z', "), exposing(annotations{policy: "staff"})),
			notices: []string{"InvalidAnnotation: expires"}, then: expectOpen("ops", webDomain, ""),
		},
		{name: "reports a policy that does not exist", when: exposing(annotations{policy: "staff"}), notices: []string{"InvalidAnnotation: AccessPolicy shop/staff does not exist"}},
		{
			name: "exposes nothing without a default router", when: all(defaultRouter(""), exposing(annotations{v1alpha1.GroupsAnnotation: "ops"})),
			notices: []string{"InvalidAnnotation: netbird.io/expose ... --default-router"}, then: expectResourceIDs(),
		},
		{
			name: "keeps what it exposed when the flag goes", when: all(exposing(nil), defaultRouter(""), settling),
			notices: []string{"InvalidAnnotation: --default-router"}, then: expectResourceIDs("resource-1"),
		},
		{name: "exposes nothing if false", when: exposing(annotations{v1alpha1.ExposeAnnotation: "False"}), notices: []string{"InvalidAnnotation: not exposed"}, then: expectResourceIDs()},
		{
			name: "changes nothing beside the router annotation", when: exposing(annotations{v1alpha1.NetworkRouterAnnotation: "prod", policy: "a", sources: "devs"}),
			notices: []string{"InvalidAnnotation: no effect beside"}, then: all(expectOpen("devs", webIP, ""), func(f *fixture) { expect(f, "address", f.remote.Resources[0].Address, webIP+"/32") }),
		},
		{
			name: "gives way to a declared resource", when: all(declaring(webResource, "serviceRef: {name: web}"), exposing(annotations{policy: "a", sources: "devs"})),
			notices: []string{"ChildConflict: is declared"}, then: all(hasGroup(false), expectOpen("devs", webIP, "")),
		},
		{name: "takes its group with it", when: unexposing, then: hasGroup(false)},
		{name: "leaves a group that the dashboard uses, and does not hang", then: hasGroup(true), when: all(exposing(nil), func(f *fixture) {
			f.remote.Policies = []netbird.Policy{{ID: "theirs", PolicySettings: netbird.PolicySettings{Rules: []netbird.Rule{{Destinations: []string{"group-2"}}}}}}
		}, unexposing)},
	})
}
