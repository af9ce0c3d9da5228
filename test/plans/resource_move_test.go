package plans_test

import (
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

var edgeRouter = ref{prodRouter.kind, "edge"}

// connecting has a router's status say that it routes.
func connecting(router string) func(*fixture) {
	return func(f *fixture) {
		status := &get[*v1alpha1.NetworkRouter](f, router).Status
		status.ConnectedPeers, status.RoutingPeerID = 1, "entry"
	}
}

// withNetwork adds a router that has its network, and no pods.
func withNetwork(router ref, spec string) func(*fixture) {
	return all(declaring(router, spec), passOf(router))
}

func expectRouterInUse(want string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		expect(f, "router in use", get[*v1alpha1.NetworkResource](f, "web").RouterInUse().String(), want)
	}
}

func expectWebWorks(f *fixture) {
	f.t.Helper()
	expectOpen("devs", webIP, "tcp/443")(f)
	expect(f, "answers", f.laptop("devs").Resolve(webName), []string{webIP})
	expect(f, "the alias's answers", f.laptop("devs").Resolve("wiki.prod.internal"), []string{webIP})
}

func TestATypoInTheRouterReference(t *testing.T) {
	const typo, stays = ", networkRouterRef: {name: prdo}", "RouterNotFound: shop/prdo ... stays with NetworkRouter shop/prod"
	runCases(t, webResource, all(withWeb, declaring(webResource, webSpec+typo)), []planCase{
		{name: "keeps the route and the names", problems: []string{stays}, then: all(settling, expectWebWorks, expectRouterInUse("shop/prod"))},
		{name: "keeps them after a rebuild", when: all(removing(webResource), declaring(webResource, webSpec+typo), settling), problems: []string{stays}, then: expectWebWorks},
		{name: "keeps them while the networks cannot be read", when: func(f *fixture) { f.remote.Stale = []account.Collection{account.Networks} }, problems: []string{stays}},
		{
			name: "keeps them if it names a namespace that is not watched", spec: webSpec + ", networkRouterRef: {name: prod, namespace: vnp}",
			when: func(f *fixture) { f.settings.WatchNamespaces = []string{namespace} }, problems: []string{"stalled RouterNotFound: vnp/prod ... stays"},
		},
		{
			name: "keeps them if it names a forbidden router", spec: webSpec + ", networkRouterRef: {name: edge, namespace: other}",
			when: declaring(ref{prodRouter.kind, "other/edge"}, "allowedNamespaces: {matchLabels: {a: b}}"), problems: []string{"stalled NotPermitted: allowedNamespaces ... stays"},
		},
		{
			name: "keeps them if it names a router that is being deleted", spec: webSpec + ", networkRouterRef: {name: edge}",
			when: all(withNetwork(edgeRouter, routerSpec), deleting(edgeRouter), passOf(webPolicy)), problems: []string{"RouterNotFound: being deleted ... stays"}, then: expectWebWorks,
		},
		{name: "leaves no trace once it is corrected", when: all(settling, declaring(webResource, webSpec)), then: func(f *fixture) {
			expect(f, "kept router", get[*v1alpha1.NetworkResource](f, "web").Status.KeptRouterRef, nil)
		}},
		{
			name: "still narrows access", spec: strings.Replace(webSpec, "{name: devs}, ", "", 1) + typo, when: settling, problems: []string{stays},
			then: all(expectOpen("devs", webIP, ""), expectOpen("ops", webIP, "tcp/443")),
		},
		{
			name: "still lets access expire", problems: []string{stays}, then: expectOpen("guests", webIP, ""),
			when: all(
				settled(ref{webPolicy.kind, "visit"}, "expiresAt: '2030-01-01T01:00:00Z', rules: [{from: [{name: guests}], to: [{resourceRef: {name: web}}], ports: [{protocol: TCP, port: 443}]}]"),
				expectOpen("guests", webIP, "tcp/443"), after(2*time.Hour), settling),
		},
		{
			name: "still follows the Service's address", when: all(declaring(webService, httpsPorts+", clusterIPs: [10.0.0.2]"), settling), problems: []string{stays},
			then: all(expectOpen("devs", webIP, ""), expectOpen("devs", "10.0.0.2", "tcp/443")),
		},
		{name: "is withdrawn without the Service", when: all(settling, removing(webService)), writes: webWithdrawal, problems: []string{"ServiceNotFound"}},
		{name: "is withdrawn without the old router", when: all(settling, removing(prodRouter)), writes: webWithdrawal, problems: []string{"RouterNotFound: shop/prdo"}},
		{
			name: "is withdrawn without its permission", writes: webWithdrawal, problems: []string{"RouterNotFound: shop/prdo"}, then: expectRouterInUse("shop/prdo"),
			when: all(settling, declaring(webService, "ports: [{port: 443}], clusterIPs: [10.0.0.1]"), limiting(v1alpha1.AllowedAddressesAnnotation, "")),
		},
		{
			name: "does not send another address through the old router", spec: "address: 192.0.2.9, groups: [{name: guests}]" + typo, when: settling,
			problems: []string{"RouterNotFound: shop/prdo"}, then: all(expectReachable(v1alpha1.ReasonWithdrawn), expectOpen("devs", webIP, "")),
		},
	})
}

func TestAMoveToAnotherRouter(t *testing.T) {
	const moved = "update resource-1 (10.0.0.1/32, in guests, named web.shop+wiki, to network-2)"
	const typo = "dnsZoneRef: {name: prdo.internal}"
	runCases(t, webResource, all(withWeb, withNetwork(edgeRouter, routerSpec), declaring(webResource, webSpec+", networkRouterRef: {name: edge}")), []planCase{
		{name: "waits for a connected peer", problems: []string{"WaitingForRouter: shop/edge ... stays with NetworkRouter shop/prod"}, then: expectWebWorks},
		{name: "goes ahead with one", when: all(passOf(webResource), connecting("edge")), writes: []string{moved}, then: expectRouterInUse("shop/edge")},
		{name: "waits for the new router's zone", when: all(declaring(edgeRouter, typo), connecting("edge")), problems: []string{"ZoneNotFound: prdo.internal ... stays"}},
		{name: "does not wait if the old router is being deleted", when: deleting(prodRouter), writes: []string{moved}},
		{name: "does not wait if nothing is routed", when: func(f *fixture) { f.remote.Resources[0].Enabled = false }, writes: []string{moved}},
		{
			name: "does not take the old router's names to one without a zone", when: all(declaring(edgeRouter, typo), deleting(prodRouter)), problems: []string{"ZoneNotFound"},
			writes: []string{"revoke: delete record-1", "revoke: delete record-2", "update resource-1 (10.0.0.1/32, in guests, to network-2)"},
		},
	})
}

func TestATypoInTheZoneReference(t *testing.T) {
	typo, named := declaring(prodRouter, "dnsZoneRef: {name: prdo.internal}, workloadOverride: {replicas: 1}"), []string{"ZoneNotFound: prdo.internal"}
	aliases := func(list string) string { return strings.Replace(webSpec, "[wiki]", list, 1) }
	forbidding := limiting(v1alpha1.AllowedAddressesAnnotation, "")
	runCases(t, webResource, withWeb, []planCase{
		{name: "keeps the names", when: all(typo, settling), problems: named, then: expectWebWorks},
		{name: "keeps them after a rebuild", when: all(typo, removing(webResource), declaring(webResource, webSpec)), problems: named, then: expectWebWorks},
		{name: "keeps an address's alias", when: all(settled(webResource, "address: 192.0.2.9, dnsAliases: [wiki, '*']"), typo), problems: named},
		{name: "keeps those of a suspended resource", when: all(declaring(webResource, "suspend: true, "+webSpec), typo, forbidding)},
		{name: "makes no new name", spec: aliases("[wiki, docs]"), when: typo, problems: named},
		{
			name: "still deletes a removed alias", spec: aliases("[]"), when: typo, problems: named,
			writes: []string{"revoke: delete record-2", "update resource-1 (10.0.0.1/32, in guests, named web.shop)"},
		},
		{
			name: "still deletes a forbidden wildcard", when: all(settled(webResource, aliases("[wiki, '*']")), typo, forbidding),
			writes:   []string{"revoke: delete record-3", "update resource-1 (10.0.0.1/32, in guests, named web.shop+wiki)"},
			problems: named,
		},
		{
			name: "still follows the Service's address", when: all(typo, declaring(webService, httpsPorts+", clusterIPs: [10.0.0.2]"), settling), problems: named,
			then: func(f *fixture) { expect(f, "answers", f.laptop("devs").Resolve(webName), []string{"10.0.0.2"}) },
		},
		{name: "is withdrawn without the Service", when: all(typo, settling, removing(webService)), writes: webWithdrawal, problems: []string{"ServiceNotFound"}},
	})
}
