package plans_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// untrusted makes the fixture's namespace a tenant's, unless it has a router.
func untrusted(f *fixture) { f.settings.TrustedNamespaces = nil }

func withoutAnnotations(f *fixture) { f.find(ref{"Namespace", "/" + namespace}).SetAnnotations(nil) }

func members(list string) func(*fixture) {
	return limiting(v1alpha1.AllowedMemberGroupsAnnotation, list)
}

// lacking is the problem of an absent permission, with the command that gives it.
func lacking(what, annotation string) []string {
	return []string{"stalled NotPermitted: " + what + " ... kubectl annotate namespace shop " + annotation}
}

func TestWhoMayEnrolMachines(t *testing.T) {
	issued, refused := []string{"create key (ci, in devs+ops)"}, lacking("enrol machines", "netbird.io/allowed-member-groups=devs,ops")
	trusting := func(list ...string) func(*fixture) { return func(f *fixture) { f.settings.TrustedNamespaces = list } }
	proxy := func(f *fixture) {
		f.put(&v1alpha1.ClusterProxy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "api"}})
	}
	runCases(t, ciKey, all(untrusted, declaring(ciKey, ciSpec)), []planCase{
		{name: "not a tenant", problems: refused},
		{name: "not even without groups", spec: "name: ci", problems: lacking("enrol machines", "'netbird.io/allowed-member-groups=shop-*'")},
		{name: "nor into its own group", when: all(settled(teamGroup, "name: team"), declaring(ciKey, "name: ci, autoGroups: [{name: team}]")), problems: lacking("enrol", "netbird.io/allowed-member-groups=team")},
		{name: "nor with another limit", when: limiting(v1alpha1.AllowedSourceGroupsAnnotation, "*"), problems: refused},
		{name: "nor with an empty list", spec: "name: ci", when: members(""), problems: []string{"stalled NotPermitted: enrol machines ... --overwrite"}},
		{name: "nor by posing as a router's child", problems: refused, when: func(f *fixture) {
			f.find(ciKey).SetOwnerReferences([]metav1.OwnerReference{{Kind: prodRouter.kind, Name: "prod", Controller: new(true)}})
		}},
		{name: "with the annotation", when: members("devs, ops"), writes: issued},
		{name: "a listed namespace", when: trusting("other", namespace), writes: issued},
		{name: "every namespace", when: trusting("*"), writes: issued},
		{name: "one with a router", when: declaring(prodRouter, ""), writes: issued},
		{name: "one with a proxy", when: proxy, writes: issued},
		{name: "trust does not lift a restriction", spec: "name: ci", when: all(trusting("*"), restricted), problems: []string{"stalled NotPermitted: enrol machines"}},
		{name: "nor an annotation", when: all(trusting("*"), members("devs")), problems: []string{`stalled NotPermitted: "ops"`}},
		{name: "warning tenancy", when: warnOnly, writes: issued, warnings: wouldRefuse("enrol machines")},
	})

	runCases(t, ciKey, all(settled(ciKey, ciSpec), untrusted), []planCase{
		{name: "a key in force stays", problems: refused, then: expectOnlyKey("key-1")},
		{name: "gains no group", spec: "name: ci, autoGroups: " + "[" + named("devs ops guests") + "]", problems: lacking("enrol", "netbird.io/allowed-member-groups=devs,guests,ops")},
		{name: "loses one", spec: "name: ci, autoGroups: [{name: devs}]", writes: []string{"revoke: update key-1 (in devs)"}, problems: lacking("enrol", "")},
		{name: "is not replaced by a wider one", spec: ciSpec + ", allowExtraDnsLabels: true", problems: refused, then: expectOnlyKey("key-1")},
		{name: "outlasts a rebuild", when: all(removing(ciSecret), removing(ciKey), declaring(ciKey, ciSpec)), problems: refused},
	})
}

func TestWhoMayOpenAGroup(t *testing.T) {
	rule := func(from, to, rest string) string {
		return rules(fmt.Sprintf("{from: [%s], to: [{group: %s}], %s}", named(from), to, rest))
	}
	const ops, team = "{name: ops}", "{localRef: {name: team}}"
	refused := lacking(`open up or own group "ops"`, "netbird.io/allowed-member-groups=")
	runCases(t, sshPolicy, all(untrusted, settled(teamGroup, "name: team")), []planCase{
		{name: "not someone else's", spec: rule("guests", ops, port22), problems: lacking(`"ops"`, "netbird.io/allowed-member-groups=ops,team")},
		{name: "not by its id", spec: rule("guests", "{id: id-ops}", port22), problems: refused},
		{name: "not All", spec: rule("guests", "{name: All}", port22), problems: lacking(`"All"`, "")},
		{name: "not by borrowing it", spec: rule("guests", team, port22), when: all(removing(teamGroup), settled(teamGroup, "name: ops")), problems: refused},
		{name: "not another namespace's", spec: rule("guests", "{name: crew}", port22), when: settled(ref{teamGroup.kind, "other/crew"}, "name: crew"), problems: lacking(`"crew"`, "")},
		{name: "not as the source of a rule both ways", spec: rule("ops", team, "bidirectional: true, "+port22), problems: refused},
		{name: "its own, to anyone", spec: rule("guests", team, port22), writes: []string{"create policy (guests > group-1, tcp/22)"}},
		{name: "its own by name", spec: rule("guests", "{name: team}", port22), writes: []string{"create policy (guests > group-1, tcp/22)"}},
		{name: "a listed one", spec: rule("guests", ops, port22), when: members("ops"), writes: []string{"create policy (guests > ops, tcp/22)"}},
	})

	const twoPorts = "ports: [{port: 22}, {port: 80}]"
	runCases(t, sshPolicy, all(members("ops"), settled(sshPolicy, rule("devs guests", ops, twoPorts)), withoutAnnotations, untrusted), []planCase{
		{name: "what is in force stays", problems: refused, then: expectPolicyStatus(1, "policy-1")},
		{name: "through a rebuild", when: all(removing(sshPolicy), declaring(sshPolicy, rule("devs guests", ops, twoPorts))), problems: refused},
		{name: "and a suspension", spec: "suspend: true, " + rule("devs guests", ops, twoPorts)},
		{name: "gains no source", spec: rule("devs guests All", ops, twoPorts), problems: refused},
		{name: "gains no port", spec: rule("devs guests", ops, "ports: [{port: 22}, {port: 80}, {port: 443}]"), problems: refused},
		{name: "loses a source", spec: rule("devs All", ops, twoPorts), writes: []string{"revoke: update policy-1 (devs > ops, tcp/22+80)"}, problems: refused},
		{name: "loses a port", spec: rule("devs guests", ops, port22), writes: []string{"revoke: update policy-1 (devs+guests > ops, tcp/22)"}, problems: refused},
		{name: "goes with its object", when: deleting(sshPolicy), writes: []string{"revoke: delete policy-1"}},
		{name: "is withdrawn by a written limit", when: members("team"), writes: []string{"revoke: delete policy-1"}, problems: []string{`stalled NotPermitted: "ops"`}},
	})
}

func TestWhoMayOwnAGroup(t *testing.T) {
	const own = "name: ops, ownership: Own"
	refused := lacking(`open up or own group "ops"`, "netbird.io/allowed-member-groups=")
	runCases(t, teamGroup, untrusted, []planCase{
		{name: "a tenant creates", spec: "name: team", writes: []string{"create group (team)"}},
		{name: "renames its own", when: all(settled(teamGroup, "name: team, ownership: Own"), declaring(teamGroup, "name: crew, ownership: Own")), writes: []string{"update group-1 (crew) after listing groups"}},
		{name: "deletes its own", when: all(settled(teamGroup, "name: team, ownership: Own"), deleting(teamGroup)), writes: []string{"delete group-1 after listing groups"}},
		{name: "borrows", spec: "name: ops", then: expectGroup(idOf("ops"), v1alpha1.Borrowed)},
		{name: "does not take what it finds", spec: own, problems: refused, then: expectGroup("", "")},
		{name: "nor what it has borrowed", when: all(settled(teamGroup, "name: ops"), declaring(teamGroup, own)), problems: refused, then: expectGroup(idOf("ops"), v1alpha1.Borrowed)},
		{name: "nor deletes it", when: all(settled(teamGroup, own), deleting(teamGroup))},
		{name: "takes a listed one", spec: own, when: members("ops"), then: expectGroup(idOf("ops"), v1alpha1.Owned)},
	})
	withoutOrigin := func(f *fixture) { get[*v1alpha1.Group](f, teamGroup.name).Status.Origin = "" }
	for _, stored := range []func(*fixture){nothing, withoutOrigin} {
		runCases(t, teamGroup, all(settled(teamGroup, own), stored, untrusted), []planCase{
			{name: "one that it owned is not renamed", spec: "name: crew, ownership: Own", problems: refused},
			{name: "nor deleted", when: deleting(teamGroup), notices: []string{"Kept: did not create it"}},
		})
	}
}

func TestAnAddressStaysRoutedWithoutItsAnnotation(t *testing.T) {
	spec := func(at, from string) string {
		return "networkRouterRef: {name: edge, namespace: other}, address: " + at + ", access: [{from: [" + named(from) + "], ports: [{port: 443}]}]"
	}
	refused := lacking("another namespace's router", "netbird.io/allowed-addresses=192.0.2.")
	sources := func(want ...string) func(*fixture) {
		return func(f *fixture) { expect(f, "sources", []string(f.remote.Policies[0].Rules[0].Sources), want) }
	}
	routed := func(want bool) func(*fixture) {
		return func(f *fixture) { expect(f, "enabled", f.remote.Resources[0].Enabled, want) }
	}
	given := all(untrusted, withRouterInOther, allowingAddresses("192.0.2.5"), settled(webResource, spec("192.0.2.5", "devs ops")), withoutAnnotations)
	start := newFixture(t, given)
	for name, c := range map[string]struct {
		spec string
		then func(*fixture)
	}{
		"as it was":         {spec("192.0.2.5", "devs ops"), all(routed(true), sources(idOf("devs"), idOf("ops")))},
		"for no more":       {spec("192.0.2.5", "devs ops guests"), all(routed(true), sources(idOf("devs"), idOf("ops")))},
		"for fewer":         {spec("192.0.2.5", "devs"), all(routed(true), sources(idOf("devs")))},
		"and no other does": {spec("192.0.2.6", "devs ops"), routed(false)},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			settled(webResource, c.spec)(f)
			_, problems := f.pass(webResource)
			f.expectMessages("problems", describeProblems(problems)[:1], refused)
			c.then(f)
		})
	}
}

func TestATenantOpensItsOwnLoadBalancer(t *testing.T) {
	f := newFixture(t, untrusted, withRouterInOther, declaring(webService, httpsPorts+", type: LoadBalancer, clusterIPs: ["+webIP+"]"))
	get[*corev1.Service](f, webService.name).Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.7"}}
	settled(webResource, "networkRouterRef: {name: edge, namespace: other}, serviceRef: {name: web}, via: LoadBalancer, access: [{from: [{name: devs}]}]")(f)
	f.run(webPolicy, planCase{})
	expect(f, "policies", len(f.remote.Policies), 1)
}

func TestNoNamespaceTakesAnothersDefaultNames(t *testing.T) {
	tenant := ref{v1alpha1.NetworkResourceKind, "other/app"}
	const app = "networkRouterRef: {name: prod, namespace: shop}, serviceRef: {name: app}, "
	exposedWeb := func(f *fixture) {
		f.settings.DefaultRouter = v1alpha1.RouterReference{Namespace: namespace, Name: "prod"}
		f.find(webService).SetAnnotations(map[string]string{v1alpha1.ExposeAnnotation: "true"})
	}
	wildcard := func(f *fixture) { f.addRecord("*.prod.internal", "192.0.2.80") }
	listing := func(list string) func(*fixture) {
		return func(f *fixture) {
			f.find(ref{"Namespace", "/other"}).SetAnnotations(map[string]string{v1alpha1.AllowedAddressesAnnotation: list})
		}
	}
	start := newFixture(t, withRouter, withWebService, declaring(ref{"Service", "other/app"}, httpsPorts+", clusterIPs: [10.0.0.9]"))
	for name, c := range map[string]struct {
		given    func(*fixture)
		fields   string
		taken    string
		isTaken  bool
		problems []string
	}{
		"a free name":                 {nothing, "name: billing", "billing", true, nil},
		"a resource's":                {nothing, "name: east/shop/web", "east/shop/web", false, []string{"stalled NotPermitted: belongs to namespace shop"}},
		"an exposed Service's":        {exposedWeb, "name: shop-web", "shop-web", false, []string{"stalled NotPermitted: belongs to Service shop/web"}},
		"a Service's DNS name":        {nothing, "dnsAliases: [web.shop.prod.internal]", "web.shop.prod.internal", false, []string{"stalled NotPermitted"}},
		"a label":                     {nothing, "dnsAliases: [login]", "login.prod.internal", true, nil},
		"a label under a wildcard":    {wildcard, "dnsAliases: [login]", "login.prod.internal", false, []string{"stalled NotPermitted: *.prod.internal ... allowed-addresses=login.prod.internal"}},
		"or under a declared one":     {declaring(prodZone, "domain: prod.internal, records: [{name: '*', type: A, content: 192.0.2.80}]"), "dnsAliases: [login]", "login.prod.internal", false, []string{"stalled NotPermitted"}},
		"unless it is listed":         {all(wildcard, listing("login.prod.internal")), "dnsAliases: [login]", "login.prod.internal", true, nil},
		"or in force":                 {settled(tenant, app+"dnsAliases: [login]"), "dnsAliases: [login]", "login.prod.internal", true, nil},
		"which a wildcard then keeps": {all(settled(tenant, app+"dnsAliases: [login]"), wildcard), "dnsAliases: [login]", "login.prod.internal", true, []string{"stalled NotPermitted"}},
		"and a limit withdraws":       {all(settled(tenant, app+"dnsAliases: [login]"), wildcard, listing("")), "dnsAliases: [login]", "login.prod.internal", false, []string{"stalled NotPermitted"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.given(f)
			f.declare(tenant, app+c.fields)
			_, problems := f.pass(tenant)
			f.expectMessages("problems", describeProblems(problems), c.problems)
			expect(f, c.taken+" is taken", c.isTaken, slices.ContainsFunc(f.remote.Resources, func(resource netbird.Resource) bool { return resource.Name == c.taken }) ||
				slices.ContainsFunc(f.remote.Zones[0].Records, func(record netbird.Record) bool { return record.Name == c.taken }))
		})
	}
	runCases(t, ref{teamGroup.kind, "other/team"}, all(withRouter, withWebService, exposedWeb), []planCase{
		{name: "an exposed Service's group", spec: "name: east-shop-web", problems: []string{"stalled NotPermitted: belongs to a Service of namespace shop"}},
		{name: "that of its own", spec: "name: east-other-app", writes: []string{"create group (east-other-app)"}},
	})
}

func TestTheCommandHoldsNoPatternOfATenants(t *testing.T) {
	f := newFixture(t, untrusted, declaring(ciKey, `name: ci, autoGroups: [{name: "*"}, {name: "a,admins"}, {name: "it's; ok"}, {name: "x\ny"}]`))
	got := plan.CommandToAllow(f.input(), namespace, v1alpha1.AllowedMemberGroupsAnnotation)
	expect(f, "the command", got, `kubectl annotate namespace shop 'netbird.io/allowed-member-groups=it'\''s; ok'`)
}

func TestANearMissOnANamespaceNarrows(t *testing.T) {
	runCases(t, sshPolicy, all(withDB, settled(sshPolicy, rules(toDB("ops", port22)))), []planCase{{
		name: "allowed-source-group", when: limiting("netbird.io/allowed-source-group", "ops"),
		writes:   []string{"revoke: update policy-1 (nobody > resource-1, tcp/22, disabled)"},
		problems: []string{"stalled NotPermitted: netbird.io/allowed-source-group counts as an empty netbird.io/allowed-source-groups"},
	}})
}
