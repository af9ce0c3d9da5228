package plans_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

const assertionCases = goldenCases + "/accessassertion"

// ours makes a manifest of one of the operator's kinds.
func ours(kind, metadata, spec string) string {
	return "---\n{apiVersion: netbird.io/v1alpha1, kind: " + kind + ", metadata: {" + metadata + "}, spec: {" + spec + "}}\n"
}

func (s *simulation) verdict() string {
	ready := plan.ConditionOf(objectsOf[*v1alpha1.AccessAssertion](s)[0], v1alpha1.ReadyCondition)
	if (ready.Status == "True") != (ready.Reason == v1alpha1.ReasonHolds) {
		s.t.Errorf("Ready is %s with the reason %s", ready.Status, ready.Reason)
	}
	return ready.Reason + ": " + ready.Message
}

func dashboardRule(enabled, rule string) string {
	return "[{op: add, path: /Policies/-, value: {id: theirs, name: Theirs, enabled: " + enabled + ", rules: [{id: theirs, enabled: true, " + rule + "}]}}]"
}

// Each case starts with the Service db, which ops reach on 5432.
func TestAssertions(t *testing.T) {
	t.Parallel()
	const (
		db, onlyOps, notGuests = "to: {resourceRef: {name: db}}, ", "onlyFrom: [{name: ops}]", "notFrom: [{name: guests}]"
		toDB                   = "destinationResource: {id: resource-1, type: host}"
		holds                  = "Holds: every expectation holds"
	)
	routed := func(namespace, spec string) string {
		return ours("NetworkResource", "name: extra, namespace: "+namespace, "networkRouterRef: {namespace: vpn, name: prod}, "+spec)
	}
	policy := func(rule string) string {
		return ours("AccessPolicy", "name: more", "rules: [{to: [{resourceRef: {name: db}}], "+rule+"}]")
	}
	published := func(annotation string) string {
		const api = "apiVersion: gateway.networking.k8s.io/v1, kind: "
		return previewtest.File(api + "GatewayClass, metadata: {name: netbird-public}, spec: {controllerName: gateway.netbird.io/controller}\n" +
			api + "Gateway, metadata: {name: g, namespace: vpn}, spec: {gatewayClassName: netbird-public, listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]}\n" +
			api + "HTTPRoute, metadata: {name: r, annotations: {" + annotation + "}}, spec: {parentRefs: [{name: g, namespace: vpn}], hostnames: [db.proxy.example], rules: [{backendRefs: [{name: db, port: 5432}]}]}")
	}
	guestsOnAll := "access: [{from: [{name: guests}], ports: [{protocol: All}]}]"
	start := startFrom(t, goldenCases, assertionCases)
	for name, test := range map[string]struct{ expect, manifests, dashboard, want string }{
		"reachable on any port":    {expect: db + "reachableFrom: [{name: ops}]", want: holds},
		"reachable on some only":   {expect: db + "ports: [{port: 5432, endPort: 5434}], reachableFrom: [{name: ops}]", want: `no policy lets "ops" reach NetworkResource shop/db on 5433-5434/TCP`},
		"another protocol":         {expect: db + "ports: [{port: 5432, protocol: UDP}], reachableFrom: [{name: ops}]", want: "on 5432/UDP"},
		"not reachable":            {expect: db + "reachableFrom: [{name: devs}]", want: `AssertionBroken: spec.expect[0]: no policy lets "devs" reach`},
		"reachable through All":    {expect: db + "reachableFrom: [{name: devs}]", manifests: policy("from: [{name: All}], ports: [{port: 1}]"), want: holds},
		"dropped":                  {expect: db + "reachableFrom: [{name: ops}]", dashboard: dashboardRule("true", "action: drop, protocol: all, sources: [id-ops], "+toDB), want: "AssertionBroken"},
		"only, with one to spare":  {expect: db + "onlyFrom: [{name: ops}, {name: devs}]", want: holds},
		"another AccessPolicy":     {expect: db + onlyOps, manifests: policy("from: [{name: devs}], ports: [{port: 22}]"), want: `AccessPolicy shop/more lets "devs" reach NetworkResource shop/db on 22/TCP`},
		"on a port left open":      {expect: db + "ports: [{port: 5432}], " + onlyOps, manifests: policy("from: [{name: devs}], ports: [{port: 22}]"), want: holds},
		"behind a posture check":   {expect: db + notGuests, manifests: policy("from: [{name: guests}], ports: [{port: 22}], postureChecks: [{name: managed}]"), want: "AssertionBroken"},
		"All lets guests in":       {expect: db + notGuests, manifests: policy("from: [{name: All}], ports: [{port: 22}]"), want: `lets "All" reach`},
		"not open to All":          {expect: db + "notFrom: [{name: All}]", want: holds},
		"open to All":              {expect: db + "notFrom: [{name: All}]", manifests: policy("from: [{name: All}], ports: [{port: 22}]"), want: `lets "All" reach`},
		"the dashboard's policy":   {expect: db + notGuests, dashboard: dashboardRule("true", "action: accept, protocol: all, sources: [id-guests], "+toDB), want: `"Theirs" lets "guests" reach`},
		"one that is disabled":     {expect: db + notGuests, dashboard: dashboardRule("false", "action: accept, protocol: all, sources: [id-guests], "+toDB), want: holds},
		"a single peer":            {expect: db + onlyOps, dashboard: dashboardRule("true", "action: accept, protocol: all, sourceResource: {id: laptop-bo, type: peer}, "+toDB), want: "the peer"},
		"a peer of the group":      {expect: db + onlyOps, dashboard: dashboardRule("true", "action: accept, protocol: all, sourceResource: {id: laptop-ada, type: peer}, "+toDB), want: holds},
		"a wider range":            {expect: db + notGuests, manifests: routed("vpn", "address: 10.96.0.0/16, "+guestsOnAll), want: "through resource"},
		"a default route":          {expect: db + notGuests, manifests: routed("vpn", "address: 0.0.0.0/0, "+guestsOnAll), want: holds},
		"one without the agent":    {expect: db + notGuests, manifests: routed("vpn", "address: 0.0.0.0/0, "+guestsOnAll) + ours("NetworkRouter", "name: prod, namespace: vpn", "mode: Rootless"), want: "(0.0.0.0/0)"},
		"a person, by their group": {expect: db + "reachableFrom: [{person: ada@example.com}]", want: holds},
		"one who has no access":    {expect: db + "reachableFrom: [{person: bo@example.com}], notFrom: [{person: bo@example.com}]", want: `AssertionBroken: spec.expect[0]: no policy lets "person:bo@example.com" reach`},
		"one who is kept out":      {expect: db + "notFrom: [{person: bo@example.com}]", want: holds},
		"kept out, and let in":     {expect: db + "notFrom: [{person: ada@example.com}]", want: `lets "ops", and so "person:ada@example.com", reach`},
		"a person not listed":      {expect: db + onlyOps, manifests: policy("from: [{person: bo@example.com}], ports: [{port: 22}]"), want: `lets "person:bo@example.com" reach`},
		"a person listed":          {expect: db + "onlyFrom: [{name: ops}, {person: BO@example.com}]", manifests: policy("from: [{person: bo@example.com}], ports: [{port: 22}]"), want: holds},
		"one of a group kept out":  {expect: db + "notFrom: [{name: devs}]", manifests: policy("from: [{person: bo@example.com}], ports: [{port: 22}]"), want: `lets "person:bo@example.com" reach`},
		"one of another group":     {expect: db + notGuests, manifests: policy("from: [{person: bo@example.com}], ports: [{port: 22}]"), want: holds},
		"a misspelt person":        {expect: db + "notFrom: [{person: ob@example.com}]", want: "PersonNotFound"},
		"a range elsewhere":        {expect: db + notGuests, manifests: routed("vpn", "address: 10.97.0.0/16, "+guestsOnAll), want: holds},
		"the Service by its name":  {expect: db + notGuests, manifests: routed("shop", "serviceRef: {name: db}, via: DNS, "+guestsOnAll), want: "AssertionBroken"},
		"a wildcard over its name": {expect: db + notGuests, manifests: routed("vpn", "address: '*.shop.svc.cluster.local', "+guestsOnAll), want: "AssertionBroken"},
		"a route's visitors":       {expect: db + onlyOps, manifests: published("netbird.io/access-from: devs"), want: `reverse proxy at db.proxy.example lets "devs" reach`},
		"a route for the group":    {expect: db + onlyOps, manifests: published("netbird.io/access-from: ops"), want: holds},
		"a route for every user":   {expect: db + notGuests, manifests: published(""), want: `lets "All" reach`},
		"a host under PerHost": {
			expect: "to: {resourceRef: {name: extra}}, " + notGuests, want: `reverse proxy at app.proxy.example lets "guests" reach`,
			manifests: routed("shop", "serviceRef: {name: db}, hostnamesFrom: [{ingressClassName: internal}], hostAccess: PerHost") + previewtest.File(ingress("shop/app", "app.proxy.example", "guests")+
				"\napiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {netbird.io/allowed-addresses: '*'}}"),
		},
		"a group of peers":     {expect: "to: {group: {name: ops}}, " + notGuests, want: holds},
		"a peer's other group": {expect: "to: {group: {name: ops}}, " + notGuests, dashboard: dashboardRule("true", "action: accept, protocol: all, sources: [id-guests], destinations: [id-devs]"), want: "AssertionBroken"},
		"the way back":         {expect: "to: {group: {name: ops}}, " + notGuests, dashboard: dashboardRule("true", "action: accept, protocol: all, bidirectional: true, sources: [id-ops], destinations: [id-guests]"), want: "AssertionBroken"},
		"an empty group":       {expect: "to: {group: {name: guests}}, " + onlyOps, dashboard: dashboardRule("true", "action: accept, protocol: all, sources: [id-All], destinations: [id-All]"), want: "AssertionBroken"},
		"a misspelt group":     {expect: db + "notFrom: [{name: gests}]", want: "GroupNotFound"},
		"a group to come":      {expect: db + "notFrom: [{name: later, optional: true}]", want: holds},
		"a misspelt target":    {expect: "to: {resourceRef: {name: bd}}, " + notGuests, want: "ResourceNotFound"},
		"a target not routed":  {expect: "to: {resourceRef: {name: extra}}, " + notGuests, manifests: routed("shop", "serviceRef: {name: absent}"), want: "NotJudged"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start.restarted(t)
			s.apply(test.manifests)
			s.editAccount(test.dashboard)
			s.settle()
			s.writes = nil
			s.apply(ours("AccessAssertion", "name: a", "expect: [{"+test.expect+"}]"))
			if s.settle(); !strings.Contains(s.verdict(), test.want) || len(s.writes) > 0 {
				t.Errorf("got %q after %d writes, want %q", s.verdict(), len(s.writes), test.want)
			}
		})
	}
}

func TestAnAssertionTellsATenantNothingOfOthersTargets(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, assertionCases)
	start.editAccount(dashboardRule("true", "action: accept, protocol: all, sources: [id-ops], destinations: [id-devs]"))
	for _, to := range []string{"group: {name: devs}", "group: {id: id-devs}", "group: {localRef: {name: borrowed}}", "resourceRef: {name: db}", "resourceRef: {name: probe}"} {
		s := start.restarted(t)
		s.apply(ours("Group", "name: borrowed, namespace: other", "name: devs") +
			ours("NetworkResource", "name: probe, namespace: other", "networkRouterRef: {namespace: vpn, name: prod}, address: 10.96.0.1") +
			ours("AccessAssertion", "name: a, namespace: other", "expect: [{to: {"+to+"}, onlyFrom: [{name: guests}]}]"))
		if s.settle(); strings.Contains(s.verdict(), `"ops"`) || strings.HasPrefix(s.verdict(), v1alpha1.ReasonHolds) || strings.HasPrefix(s.verdict(), v1alpha1.ReasonAssertionBroken) {
			t.Errorf("%s: %s", to, s.verdict())
		}
	}
}

func TestAnAssertionNeverHoldsOnWhatItCannotRead(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, assertionCases, assertionCases+"/broken-in-the-dashboard")
	needed := needing(account.Groups, account.Networks, account.Resources, account.Policies)
	for _, during := range faults() {
		s := start.during(t, during)
		s.poll()
		if s.settle(); slices.Contains(needed, during.collection) && strings.HasPrefix(s.verdict(), v1alpha1.ReasonHolds) {
			t.Errorf("without %s: %s", during, s.verdict())
		}
		s.editAccount(readIfThere(t, assertionCases, "broken-in-the-dashboard", "dashboard.yaml"))
		if s.settle(); strings.HasPrefix(s.verdict(), v1alpha1.ReasonHolds) {
			t.Errorf("without %s, once it is broken: %s", during, s.verdict())
		}
	}
}

func TestEachBreakOfAnAssertionHasOneEvent(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases, assertionCases, assertionCases+"/broken-in-the-dashboard")
	for i, group := range []string{"guests", "devs"} {
		s.apply(ours("AccessPolicy", "name: "+group, "rules: [{from: [{name: "+group+"}], to: [{resourceRef: {name: db}}], ports: [{port: 5432}]}]"))
		s.settle()
		s.poll()
		s.settle()
		events := slices.DeleteFunc(slices.Clone(s.events), func(event string) bool { return !strings.Contains(event, v1alpha1.ReasonAssertionBroken) })
		if len(events) != i+1 || !strings.Contains(events[i], "AccessPolicy shop/"+group) {
			t.Fatalf("got %q", events)
		}
	}
}

func TestTwoResourcesAtOneAddressNameEachOthersGroups(t *testing.T) {
	t.Parallel()
	for group, want := range map[string][]string{"ops": nil, "devs": {`lets in "devs"`, `lets in "ops"`}} {
		s := startFrom(t, goldenCases, assertionCases)
		s.apply(ours("NetworkResource", "name: second", "networkRouterRef: {namespace: vpn, name: prod}, serviceRef: {name: db}, access: [{from: [{name: "+group+"}]}]"))
		s.settle()
		var got []string
		for _, resource := range objectsOf[*v1alpha1.NetworkResource](s) {
			for _, warning := range resource.Status.Warnings {
				if warning.Reason == v1alpha1.ReasonAddressShared {
					got = append(got, warning.Message)
				}
			}
		}
		if !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("with %s: got %q, want %q", group, got, want)
		}
	}
}
