package plans_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

const everyKind = "testdata/every-kind"

// edit is a change to the manifests or the account of everyKind.
type edit struct {
	name string
	// from is replaced by to in the manifests, or deleted names an object, or dashboard edits the account.
	from, to, deleted string
	// missing is gone beforehand, and is applied again.
	missing   string
	dashboard func(*account.Contents)
	// needs are, for a grant, what it waits for. For a revocation they hold the access or show its loss, so one must have been listed.
	needs []account.Collection
	// inVPN is an edit in the namespace of the router, the Gateways and the proxy.
	inVPN bool
}

func needing(collections ...account.Collection) []account.Collection { return collections }

var grantsByKind = map[string][]edit{
	"AccessPolicy": {{name: "a source", from: "[{name: ops}, {localRef", to: "[{name: devs}, {name: ops}, {localRef", needs: needing(account.Groups, account.Networks, account.Resources, account.Policies, account.PostureChecks)}},
	"ClusterProxy": {{name: "a person joins a group", dashboard: func(c *account.Contents) { c.Peers[1].Groups = append(c.Peers[1].Groups, idOf("ops")) }, needs: needing(account.Groups, account.Networks, account.Peers, account.Users), inVPN: true}},
	"DNSZone":      {{name: "a group", from: "distributionGroups: [{name: devs}", to: "distributionGroups: [{name: guests}, {name: devs}", needs: needing(account.Groups, account.Networks, account.Zones)}},
	"Gateway":      {{name: "another namespace", from: "from: Same", to: "from: All", needs: needing(account.Groups, account.Networks, account.Resources), inVPN: true}},
	"GatewayClass": {{name: "one that a Gateway waits for", missing: "GatewayClass /netbird-private", needs: needing(account.Groups, account.Networks, account.Resources), inVPN: true}},
	"Group":        {{name: "one that a key waits for", from: "  name: spare", to: "  name: later", needs: needing(account.Groups, account.Networks, account.SetupKeys)}},
	"HTTPRoute":    {{name: "a group", from: `access-from: "devs, ops"}}  # site`, to: `access-from: "devs, guests, ops"}}`, needs: needing(account.Groups, account.Networks, account.ProxyServices)}},
	"Ingress": {
		{name: "a hostname under Shared", from: "[{host: docs.prod.internal}", to: "[{host: help.prod.internal}, {host: docs.prod.internal}", needs: needing(account.Groups, account.Networks, account.Resources, account.Zones)},
		{name: "a group under PerHost", from: `access-from: "devs, ops"}}  # crm`, to: `access-from: "devs, guests, ops"}}`, needs: needing(account.Groups, account.Networks, account.Resources, account.ProxyServices)},
		{name: "a hostname under PerHost", from: "[{host: crm.proxy.example}", to: "[{host: erp.proxy.example}, {host: crm.proxy.example}", needs: needing(account.Groups, account.Networks, account.Resources, account.ProxyServices, account.ProxyDomains)},
	},
	"NameserverGroup": {{name: "a group", from: "[{name: ops}, {name: devs}]  # lookups", to: "[{name: ops}, {name: devs}, {name: guests}]", needs: needing(account.Groups, account.Networks, account.NameserverGroups)}},
	"ReverseProxy":    {{name: "a new one", missing: "ReverseProxy shop/apps", needs: needing(account.Groups, account.Networks, account.ProxyTokens)}},
	"NetworkEgress":   {{name: "a port", from: "[{name: sql, port: 5432}", to: "[{name: web, port: 80}, {name: sql, port: 5432}"}},
	"NetworkResource": {{name: "a group", from: "groups: [{name: guests}]", to: "groups: [{name: guests}, {name: ops}]", needs: needing(account.Groups, account.Networks, account.Resources)}},
	"NetworkRouter": {
		{name: "another namespace", from: "values: [shop]", to: "values: [shop, other]", needs: needing(account.Groups, account.Networks, account.Resources), inVPN: true},
		{name: "a group of existing peers", from: "existingPeers: {groups: [", to: "existingPeers: {groups: [{name: guests}, ", needs: needing(account.Groups, account.Networks, account.Routers)},
	},
	"PublishedRoute": {{name: "a hostname", from: "[site.proxy.example]", to: "[site.proxy.example, www.proxy.example]", needs: needing(account.Groups, account.Networks, account.ProxyServices, account.ProxyDomains)}},
	"Service":        {{name: "a group", from: `access-from: "devs, ops"}}  # web`, to: `access-from: "devs, guests, ops"}}`, needs: needing(account.Groups, account.Networks, account.Resources, account.Policies)}},
	"SetupKey":       {{name: "a group", from: "autoGroups: [{name: devs}", to: "autoGroups: [{name: guests}, {name: devs}", needs: needing(account.Groups, account.Networks, account.SetupKeys)}},
	"SidecarProfile": {{name: "more pods", from: "values: [web]", to: "values: [web, batch]"}},
	"TCPRoute":       {{name: "a backend", from: "[{name: cache, port: 6379}]", to: "[{name: cache, port: 6379}, {name: queue, port: 5672}]", needs: needing(account.Groups, account.Networks, account.Resources)}},
}

var revocationsByKind = map[string][]edit{
	"AccessPolicy": {
		{name: "a source", from: "[{name: ops}, {localRef", to: "[{localRef", needs: needing(account.Policies)},
		{name: "deleted", deleted: "AccessPolicy shop/ssh", needs: needing(account.Policies)},
	},
	"ClusterProxy": {
		{name: "a laptop leaves a group", dashboard: func(c *account.Contents) { c.Peers[0].Groups = netbird.IDs{idOf("All"), idOf("devs")} }, needs: needing(account.Peers), inVPN: true},
		{name: "a person is blocked", dashboard: func(c *account.Contents) { c.Users[0].Blocked = true }, needs: needing(account.Users), inVPN: true},
		{name: "deleted", deleted: "ClusterProxy vpn/api", needs: needing(account.Policies, account.SetupKeys), inVPN: true},
	},
	"DNSZone": {
		{name: "a group", from: "distributionGroups: [{name: devs}, ", to: "distributionGroups: [", needs: needing(account.Zones)},
		{name: "a record", from: "records: [{name: db, type: A, content: 192.0.2.1}]", to: "records: []", needs: needing(account.Zones)},
	},
	"Gateway":      {{name: "deleted", deleted: "Gateway vpn/public", needs: needing(account.ProxyServices, account.Resources, account.Zones), inVPN: true}},
	"GatewayClass": {{name: "deleted", deleted: "GatewayClass /netbird-public", needs: needing(account.ProxyServices, account.Resources, account.Zones), inVPN: true}},
	"Group":        {{name: "deleted", deleted: "Group shop/guests", needs: needing(account.Policies)}},
	"HTTPRoute": {
		{name: "a group", from: `access-from: "devs, ops"}}  # site`, to: "access-from: ops}}", needs: needing(account.ProxyServices)},
		{name: "deleted", deleted: "HTTPRoute shop/site", needs: needing(account.ProxyServices, account.Resources, account.Zones)},
	},
	"Ingress": {
		{name: "deleted under Shared", deleted: "Ingress shop/docs", needs: needing(account.Zones)},
		{name: "a group under PerHost", from: `access-from: "devs, ops"}}  # crm`, to: "access-from: ops}}", needs: needing(account.ProxyServices)},
		{name: "deleted under PerHost", deleted: "Ingress shop/crm", needs: needing(account.ProxyServices)},
	},
	"NameserverGroup": {
		{name: "a group", from: "[{name: ops}, {name: devs}]  # lookups", to: "[{name: ops}]", needs: needing(account.NameserverGroups)},
		{name: "a domain", from: "[corp.example, lab.example]", to: "[corp.example]", needs: needing(account.NameserverGroups)},
		{name: "deleted", deleted: "NameserverGroup shop/corp", needs: needing(account.NameserverGroups)},
	},
	"ReverseProxy": {
		{name: "no longer public", from: "public: {type: NodePort}", to: "public: null"},
		{name: "deleted", deleted: "ReverseProxy shop/apps", needs: needing(account.ProxyTokens)},
	},
	"NetworkEgress": {
		{name: "a port", from: ", {name: cache, port: 6379}]", to: "]"},
		{name: "a caller", from: ", {podSelector: {matchLabels: {app: batch}}}]", to: "]"},
		{name: "deleted", deleted: "NetworkEgress shop/orders", needs: needing(account.SetupKeys)},
	},
	"NetworkResource": {
		{name: "a group", from: "groups: [{name: guests}]", to: "groups: []", needs: needing(account.Resources)},
		{name: "deleted", deleted: "NetworkResource shop/db", needs: needing(account.Resources, account.Policies)},
		{name: "a class under PerHost", from: "[{ingressClassName: guarded}]", to: "[{ingressClassName: another}]", needs: needing(account.ProxyServices)},
		{name: "deleted under PerHost", deleted: "NetworkResource shop/guarded", needs: needing(account.Resources, account.ProxyServices, account.Zones)},
		{name: "deleted under Shared", deleted: "NetworkResource shop/shared", needs: needing(account.Resources, account.Policies, account.Zones)},
	},
	"NetworkRouter": {
		{name: "a namespace", from: "values: [shop]", to: "values: [nobody]", needs: needing(account.Resources, account.Zones, account.ProxyServices, account.SetupKeys), inVPN: true},
		{name: "a group of existing peers", from: "existingPeers: {groups: [{name: devs}, ", to: "existingPeers: {groups: [", needs: needing(account.Routers, account.Networks)},
	},
	"PublishedRoute": {{name: "a hostname", from: "[site.proxy.example]", to: "[site.elsewhere.example]", needs: needing(account.ProxyServices)}},
	"Service": {
		{name: "a group", from: `access-from: "devs, ops"}}  # web`, to: "access-from: ops}}", needs: needing(account.Policies)},
		{name: "a joined policy's port", from: `policy-ports: "80,443"`, to: `policy-ports: "443"`, needs: needing(account.Policies)},
		{name: "deleted", deleted: "Service shop/web", needs: needing(account.Resources, account.Zones)},
	},
	"SetupKey": {
		{name: "a group", from: "autoGroups: [{name: devs}, ", to: "autoGroups: [", needs: needing(account.SetupKeys)},
		{name: "deleted", deleted: "SetupKey shop/ci", needs: needing(account.SetupKeys)},
	},
	"SidecarProfile": {{name: "deleted", deleted: "SidecarProfile shop/web"}},
	"TCPRoute":       {{name: "deleted", deleted: "TCPRoute shop/cache", needs: needing(account.Resources, account.Zones)}},
}

// fault is something that the operator cannot read.
type fault struct {
	collection   account.Collection
	afterRestart bool
	namespace    string
}

func (f fault) String() string {
	return cmp.Or(string(f.collection), labelled("namespace", f.namespace)) + flag(" after a restart", f.afterRestart)
}

func faults() []fault {
	all := []fault{{namespace: "vpn", afterRestart: true}}
	for _, collection := range account.Collections {
		all = append(all, fault{collection: collection}, fault{collection: collection, afterRestart: true})
	}
	return all
}

// during returns a new process that has the fault.
func (s *simulation) during(t *testing.T, f fault) *simulation {
	if f.afterRestart {
		s = s.restarted(t, f.collection)
	} else {
		s = s.restarted(t)
	}
	s.hidden, s.netBird.failing = f.namespace, needing(f.collection)
	return s
}

// poll lists the groups twice, since only the second failure has the poller leave all else alone.
func (s *simulation) poll() {
	s.Relist(account.Groups)
	s.Relist(account.Collections...)
}

// outcomeOf returns the access that an edit adds and takes away during a fault.
func (s *simulation) outcomeOf(t *testing.T, e edit, during fault) (gained, lost []string) {
	if e.missing != "" {
		s = s.restarted(t)
		s.delete(e.missing)
		s.settle()
	}
	s = s.during(t, during)
	before, manifests := s.facts(), readIfThere(t, everyKind, "given.yaml")
	if !strings.Contains(manifests, e.from) {
		t.Fatalf("the manifests lack %q", e.from)
	}
	if e.from+e.missing != "" {
		s.apply(strings.Replace(manifests, e.from, e.to, 1))
	}
	if e.deleted != "" {
		s.delete(e.deleted)
	}
	if e.dashboard != nil {
		e.dashboard(&s.NetBird.Contents)
	}
	s.poll()
	s.settle()
	return without(s.facts(), before), without(before, s.facts())
}

// forEachKind tries the edits of every kind during every fault, and gives judge what they do when all is well.
func forEachKind(t *testing.T, edits map[string][]edit, judge func(t *testing.T, e edit, during fault, gained, lost, wanted []string)) {
	start := startFrom(t, goldenCases, everyKind)
	for _, kind := range kindNames() {
		// It grants nothing. TestAnAssertionNeverHoldsOnWhatItCannotRead has its faults.
		if len(edits[kind]) == 0 && kind != v1alpha1.AccessAssertionKind {
			t.Errorf("%s has no edit", kind)
		}
		for _, e := range edits[kind] {
			gained, lost := start.outcomeOf(t, e, fault{})
			if len(gained)+len(lost) == 0 {
				t.Errorf("%s, %s: it changes no access", kind, e.name)
			}
			for _, during := range faults() {
				if !e.inVPN || during.namespace == "" {
					t.Run(fmt.Sprint(kind, ", ", e.name, "/", during), func(t *testing.T) {
						gainedNow, lostNow := start.outcomeOf(t, e, during)
						judge(t, e, during, gainedNow, lostNow, slices.Concat(gained, lost))
					})
				}
			}
		}
	}
}

func expectNone(t *testing.T, what string, facts []string) {
	t.Helper()
	if len(facts) > 0 {
		t.Errorf("%s: %q", what, facts)
	}
}

func TestAFaultAloneChangesNoKindsAccess(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, everyKind)
	for _, during := range faults() {
		gained, lost := start.outcomeOf(t, edit{}, during)
		expectNone(t, fmt.Sprint("without ", during, ", gained or lost"), append(gained, lost...))
	}
}

func TestNoKindGrantsWithoutWhatItReads(t *testing.T) {
	t.Parallel()
	forEachKind(t, grantsByKind, func(t *testing.T, e edit, during fault, gained, lost, wanted []string) {
		if slices.Contains(e.needs, during.collection) {
			wanted = nil
		}
		expectNone(t, "gained", without(gained, wanted))
		expectNone(t, "lost", lost)
	})
}

func TestEveryKindRevokesDuringEveryFault(t *testing.T) {
	t.Parallel()
	forEachKind(t, revocationsByKind, func(t *testing.T, e edit, during fault, gained, lost, wanted []string) {
		expectNone(t, "gained", gained)
		// Without its router, a resource or an egress cannot be written in part, and is withdrawn whole. The router's own children are out of reach.
		if during.namespace == "" {
			expectNone(t, "lost though wanted", without(lost, wanted))
		} else {
			wanted = slices.DeleteFunc(wanted, func(fact string) bool { return strings.HasSuffix(fact, "key networkegress-prod") })
		}
		if unseen := during.afterRestart || e.dashboard != nil; !unseen || !slices.Contains(e.needs, during.collection) {
			expectNone(t, "still in force", without(wanted, lost))
		}
	})
}

func TestABlockedPersonsSessionsEndDuringEveryFault(t *testing.T) {
	t.Parallel()
	start := startFrom(t, goldenCases, everyKind)
	withLogin := func(s *simulation) []netbird.ProxyService {
		return slices.DeleteFunc(slices.Clone(s.NetBird.ProxyServices), func(service netbird.ProxyService) bool { return service.Settings.Private })
	}
	// Its listing of the users would serve the route too.
	start.delete("ClusterProxy vpn/api")
	start.settle()
	for _, during := range faults() {
		if during.collection == account.Users || during.collection == account.ProxyServices {
			continue
		}
		s := start.during(t, during)
		s.NetBird.Users[0].Blocked = true
		s.poll()
		s.settle()
		if services := withLogin(s); len(services) != 1 || !services[0].Settings.Enabled || services[0].ID == withLogin(start)[0].ID {
			t.Errorf("without %s, the service was not made anew: %+v", during, services)
		}
	}
}
