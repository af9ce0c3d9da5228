package plans_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

var (
	webService  = ref{"Service", "web"}
	webResource = ref{v1alpha1.NetworkResourceKind, "web"}
	webPolicy   = ref{v1alpha1.AccessPolicyKind, "networkresource-web"}
)

const (
	webIP      = "10.0.0.1"
	webName    = "web.shop.prod.internal"
	httpsPorts = "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]"
	webSpec    = "serviceRef: {name: web}, groups: [{name: guests}], dnsAliases: [wiki], access: [{from: [{name: devs}, {name: ops}]}]"

	applyWebPolicy = "apply AccessPolicy networkresource-web"
)

var (
	withWebService = declaring(webService, httpsPorts+", clusterIPs: ["+webIP+"]")
	withWeb        = settled(webResource, webSpec, withRouter, withWebService)
)

// webWithdrawal ends with the write that takes the deleted records' names out of the marker.
var webWithdrawal = []string{
	"revoke: update resource-1 (10.0.0.1/32, in guests, named web.shop+wiki, disabled)", "revoke: delete record-1", "revoke: delete record-2",
	"update resource-1 (10.0.0.1/32, in guests, disabled)",
}

func expectReachable(reason string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		conditions := get[*v1alpha1.NetworkResource](f, webResource.name).Status.Conditions
		expect(f, "Reachable", meta.FindStatusCondition(conditions, v1alpha1.ReachableCondition).Reason, reason)
	}
}

func TestANewNetworkResource(t *testing.T) {
	const address = "address: " + dbAddress
	creation := []string{"create resource (192.0.2.1/32)"}
	runCases(t, webResource, all(withRouter, withWebService), []planCase{{
		name: "claims its names before it makes their records", spec: webSpec,
		writes: []string{
			"create resource (10.0.0.1/32, in guests, named web.shop+wiki)", applyWebPolicy,
			"create record (web.shop.prod.internal A 10.0.0.1)", "create record (wiki.prod.internal A 10.0.0.1)",
		},
		problems: []string{"WaitingForChild"},
		then:     all(expectReachable(v1alpha1.ReasonNoPolicy), settling, expectReachable(v1alpha1.ReasonPolicyFound), expectOpen("ops", webIP, "tcp/443")),
	}, {
		name: "waits for its Service", spec: "serviceRef: {name: absent}", problems: []string{"ServiceNotFound: shop/absent"},
	}, {
		name: "waits for its router", spec: address + ", networkRouterRef: {name: absent}", problems: []string{"RouterNotFound: shop/absent"},
	}, {
		name: "stalls on a router that is not watched", spec: address + ", networkRouterRef: {name: edge, namespace: other}",
		when: func(f *fixture) { f.settings.WatchNamespaces = []string{namespace} }, problems: []string{"stalled RouterNotFound: --watch-namespaces"},
	}, {
		name: "needs a permission for an address behind another namespace's router", spec: address + ", networkRouterRef: {name: edge, namespace: other}",
		when: declaring(ref{prodRouter.kind, "other/edge"}, ""), problems: []string{"stalled NotPermitted: another namespace's router"},
	}, {
		name: "obeys the router's allowedNamespaces", spec: "serviceRef: {name: web}, networkRouterRef: {name: edge, namespace: other}",
		when:     declaring(ref{prodRouter.kind, "other/edge"}, "allowedNamespaces: {matchLabels: {vpn: allowed}}"),
		problems: []string{"stalled NotPermitted: allowedNamespaces"},
	}, {
		name: "counts an ExternalName as an address", spec: "serviceRef: {name: web}",
		when:     all(declaring(webService, "type: ExternalName, externalName: db.example.com"), limiting(v1alpha1.AllowedAddressesAnnotation, "")),
		problems: []string{"stalled NotPermitted: can point anywhere ... db.example.com"},
	}, {
		name: "does not take a name that another resource has",
		when: all(settled(dbResource, "address: 192.0.2.2, name: Payroll"), declaring(webResource, address+", name: Payroll")), problems: []string{"stalled NameConflict: Payroll ... shop/db"},
	}, {
		name: "leaves alone someone else's AccessPolicy with its child's name", spec: address + ", access: [{from: [{name: ops}], " + port22 + "}]",
		when: declaring(webPolicy, rules(toDB("ops", port22))), writes: creation, problems: []string{"stalled ChildConflict"},
	}, {
		name: "warns of another network with its address", writes: creation, warnings: []string{"AddressOverlap: edge"},
		when: all(declaring(ref{prodRouter.kind, "edge"}, ""), settled(dbResource, address+", networkRouterRef: {name: edge}"), declaring(webResource, address)),
	}, {
		name: "grants nothing to a name that two groups have", spec: address + ", access: [{from: [{name: devs}], " + port22 + "}]",
		when:     all(func(f *fixture) { row(f.remote.Groups, idOf("guests")).Name = "devs" }, settling),
		problems: []string{"stalled AmbiguousName: devs"},
		then:     all(expectOpen("devs", dbAddress, ""), func(f *fixture) { expect(f, "policies", f.remote.Policies, nil) }),
	}})
}

func TestAnExistingNetworkResource(t *testing.T) {
	const ungrouped = "serviceRef: {name: web}, dnsAliases: [wiki], access: [{from: [{name: devs}, {name: ops}]}]"
	const restored = "update resource-1 (10.0.0.1/32, in guests, named web.shop+wiki)"
	newIP := declaring(webService, httpsPorts+", clusterIPs: [10.0.0.2]")
	runCases(t, webResource, withWeb, []planCase{
		{name: "writes nothing at rest", then: func(f *fixture) {
			status := get[*v1alpha1.NetworkResource](f, "web").Status
			status.Progress, status.Records = v1alpha1.Progress{}, nil
			expect(f, "status", status, v1alpha1.NetworkResourceStatus{
				NetworkID: "network-1", ResourceID: "resource-1", ResourceIDs: []string{"resource-1"}, Addresses: []string{webIP}, GroupIDs: []string{idOf("guests")},
				ServiceName: "web", ServiceDNSName: webName, DNSNames: []string{webName, "wiki.prod.internal"}, DNSZoneID: "zone-1", DNSRecordID: "record-1",
			})
		}},
		{name: "is found by its markers after a rebuild", when: all(removing(webResource), declaring(webResource, webSpec))},
		{name: "is taken over by the ids in status", writes: []string{restored}, when: func(f *fixture) { f.remote.Resources[0].Description = "" }},
		{name: "is enabled again", writes: []string{restored}, when: func(f *fixture) { f.remote.Resources[0].Enabled = false }},
		{name: "leaves a removed group", spec: ungrouped, writes: []string{"revoke: update resource-1 (10.0.0.1/32, named web.shop+wiki)"}},
		{
			name: "follows its Service's address and keeps its ids", when: newIP,
			writes: []string{
				"revoke: update resource-1 (10.0.0.2/32, in guests, named web.shop+wiki)",
				"revoke: update record-1 (web.shop.prod.internal A 10.0.0.2)", "revoke: update record-2 (wiki.prod.internal A 10.0.0.2)",
			},
		},
		{
			name: "is withdrawn while its address and its access both change", spec: strings.Replace(webSpec, "devs", "guests", 1), when: newIP,
			writes:   slices.Insert(slices.Clone(webWithdrawal), 3, applyWebPolicy),
			problems: []string{"WaitingForChild"},
			then:     all(settling, expectOpen("guests", "10.0.0.2", "tcp/443"), expectOpen("devs", "10.0.0.2", ""), expectOpen("guests", webIP, "")),
		},
		{
			name: "moves to another router", spec: webSpec + ", networkRouterRef: {name: edge}",
			when: func(f *fixture) {
				f.declare(ref{prodRouter.kind, "edge"}, routerSpec)
				f.pass(ref{prodRouter.kind, "edge"})
				connecting("edge")(f)
			},
			writes: []string{"update resource-1 (10.0.0.1/32, in guests, named web.shop+wiki, to network-2)"},
		},
		{
			name: "deletes its child when access is removed", spec: "serviceRef: {name: web}, groups: [{name: guests}], dnsAliases: [wiki]",
			writes: []string{"delete AccessPolicy networkresource-web"}, problems: []string{"Deleting"},
		},
		{
			name: "undoes a range added to its child", writes: []string{applyWebPolicy}, problems: []string{"WaitingForChild"},
			when: func(f *fixture) { get[*v1alpha1.AccessPolicy](f, webPolicy.name).Spec.Rules[0].Ports[0].EndPort = 9000 },
		},
		{
			name: "is withdrawn without its Service", when: removing(webService),
			writes: webWithdrawal, problems: []string{"ServiceNotFound"}, then: expectReachable(v1alpha1.ReasonWithdrawn),
		},
		{name: "is withdrawn without its router", when: removing(prodRouter), writes: webWithdrawal, problems: []string{"RouterNotFound"}},
		{
			name: "stays without its router if it is to be orphaned", spec: "deletionPolicy: Orphan, " + webSpec,
			when: all(settling, removing(prodRouter)), problems: []string{"RouterNotFound"},
		},
		{
			name: "leaves alone a resource that has another's marker", spec: ungrouped, problems: []string{"stalled OwnedByAnother: west"},
			when: func(f *fixture) { f.remote.Resources[0].Description = markerOf("west", webResource, "ipv4").String() },
		},
		{
			name: "has listings read again that disagree", when: func(f *fixture) { f.leaveNetworks("resource-1") }, problems: []string{"Retrying: changed while"},
			then: func(f *fixture) {
				expect(f, "distrusted", f.last.Invalidated, []account.Collection{account.Resources, account.Networks})
			},
		},
	})
}

func TestASuspendedNetworkResource(t *testing.T) {
	published := strings.Replace(webSpec, "[wiki]", "[wiki, a.b.prod.internal]", 1)
	suspend := declaring(webResource, "suspend: true, address: 192.0.2.9")
	runCases(t, webResource, all(withWeb, suspend), []planCase{
		{name: "ignores its spec"},
		{name: "is withdrawn without its Service", when: removing(webService), writes: webWithdrawal, problems: []string{"ServiceNotFound"}},
		{
			name: "is withdrawn from an address that its Service has lost", when: declaring(webService, httpsPorts+", clusterIPs: [10.0.0.2]"),
			writes: webWithdrawal, problems: []string{"ServiceHasNoAddress: 10.0.0.1"},
		},
		{
			name: "leaves a forbidden group", when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, ""),
			writes: []string{"revoke: update resource-1 (10.0.0.1/32, named web.shop+wiki)"}, problems: []string{"stalled NotPermitted: guests"},
		},
		{
			name: "loses only a forbidden alias", when: all(settled(webResource, published), suspend, limiting(v1alpha1.AllowedAddressesAnnotation, "")),
			writes: []string{"revoke: delete record-3"}, problems: []string{"stalled NotPermitted: a.b.prod.internal"},
		},
	})
}

func TestRemovingANetworkResource(t *testing.T) {
	const policy, first, second, resource = "revoke: delete policy-1", "revoke: delete record-1", "revoke: delete record-2", "revoke: delete resource-1"
	const child = "delete AccessPolicy networkresource-web"
	dualStack := all(declaring(webService, httpsPorts+", clusterIPs: [10.0.0.1, 'fd00::1']"), settling, withWebService)
	runCases(t, webResource, withWeb, []planCase{
		{name: "deletes what names it first", when: deleting(webResource), writes: []string{policy, first, second, resource, child}, problems: []string{"Deleting"}},
		{
			name: "is disabled if a record cannot be deleted", when: all(deleting(webResource), refusing("record-1")),
			writes:   []string{policy, first + " fails", second, "revoke: update resource-1 (10.0.0.1/32, named web.shop+wiki, disabled)", child},
			problems: []string{"Deleting"},
		},
		{
			name: "goes with its router", when: deleting(prodRouter),
			writes: []string{policy, first, second, resource}, problems: []string{"RouterNotFound: being deleted"},
		},
		{
			name: "goes with its former router if it cannot move", spec: webSpec + ", networkRouterRef: {name: absent}", when: deleting(prodRouter),
			writes: []string{policy, first, second, resource}, problems: []string{"RouterNotFound: shop/absent"},
		},
		{
			name: "deletes a lost family after its records and its policy", when: dualStack,
			writes: []string{"revoke: delete record-3", "revoke: delete record-4", "revoke: delete policy-2", "revoke: delete resource-2"},
		},
		{
			name: "deletes a lost family whose policy cannot be deleted", when: all(dualStack, refusing("policy-2")),
			writes: []string{"revoke: delete record-3", "revoke: delete record-4", "revoke: delete policy-2 fails", "revoke: delete resource-2"},
		},
		{
			name: "leaves an old address though a record cannot be deleted, and keeps that name in its marker",
			spec: strings.Replace(webSpec, "[wiki]", "[]", 1), when: all(declaring(webService, httpsPorts+", clusterIPs: [10.0.0.2]"), refusing("record-2")),
			writes: []string{
				second + " fails", "revoke: update resource-1 (10.0.0.2/32, in guests, named web.shop+wiki)", "revoke: update record-1 (web.shop.prod.internal A 10.0.0.2)",
			},
		},
	})
}
