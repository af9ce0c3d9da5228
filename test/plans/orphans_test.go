package plans_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// limitOrphans runs the limiter until it has nothing more to write.
func (f *fixture) limitOrphans() (writes, warnings []string) {
	o := f.start()
	defer o.stop()
	o.Wrote = func(_ context.Context, write reconcile.Write) {
		key, _ := write.Change.After.(account.SetupKey)
		writes = append(writes, strings.TrimPrefix(describeChange(write.Change), "revoke: update ")+flag(" revoked", key.Revoked))
	}
	limiter := &reconcile.OrphanLimiter{Engine: o.Engine, Watcher: wake.NewHub().NewWatcher(nil), Ticket: fairqueue.Alone(f.now)}
	for more := true; more; {
		more = !limiter.Pass(f.t.Context()).After(f.now)
	}
	return writes, slices.DeleteFunc(o.events, func(event string) bool { return strings.HasPrefix(event, "Orphan") })
}

func orphanAll(f *fixture) {
	f.objects = slices.DeleteFunc(f.objects, func(object plan.Object) bool {
		_, isOurs := object.(v1alpha1.Object)
		return isOurs
	})
}

func withoutNamespace(f *fixture) {
	f.objects = slices.DeleteFunc(f.objects, func(object plan.Object) bool {
		return object.GetNamespace() == namespace || object.GetName() == namespace
	})
}

func TestOrphansObeyTheirNamespacesLimits(t *testing.T) {
	sources := func(list string) func(*fixture) { return limiting(v1alpha1.AllowedSourceGroupsAnnotation, list) }
	addresses := func(list string) func(*fixture) { return limiting(v1alpha1.AllowedAddressesAnnotation, list) }
	const (
		allAddresses = "192.0.2.0/24, prod.internal, *.prod.internal, *.netbird.cloud"
		webDisabled  = "resource-1 (10.0.0.1/32, in guests, named web.shop+wiki, disabled)"
		dbDisabled   = "resource-2 (192.0.2.1/32, named db.eu, disabled)"
		dbRecord     = "record-3 (db.eu.prod.internal A 0.0.0.1)"
		zoneDisabled = "zone-1 (prod.internal, for All, disabled)"
		webPolicyOff = "policy-1 (devs+ops > resource-1, tcp/443, disabled)"
		sshPolicyOff = "policy-2 (ops > guests, tcp/22, disabled)"
	)
	webRecords := []string{"record-1 (web.shop.prod.internal A 0.0.0.1)", "record-2 (wiki.prod.internal A 0.0.0.2)"}
	start := newFixture(t, withWeb,
		settled(dbResource, "address: "+dbAddress+", dnsAliases: [db.eu.prod.internal]"),
		settled(sshPolicy, rules("{from: [{name: ops}], to: [{group: {name: guests}}], "+port22+"}")),
		settled(ciKey, ciSpec+", allowExtraDnsLabels: true"))
	orphanWeb := all(removing(webResource), removing(webPolicy))

	for _, c := range []struct {
		name             string
		when             func(*fixture)
		writes, warnings []string
	}{
		{name: "without limits", when: all(orphanAll, removing(webService))},
		{name: "without limits or the namespace", when: withoutNamespace},
		{name: "within the limits", when: all(orphanAll, sources("devs, ops"), members("guests, devs, ops"), addresses(allAddresses))},
		{name: "what has an object is left to it", when: restricted},
		{name: "outside the watched namespaces", when: all(orphanAll, restricted, func(f *fixture) { f.settings.WatchNamespaces = []string{"other"} })},
		{name: "a source", when: all(orphanAll, sources("devs")), writes: []string{"policy-1 (devs > resource-1, tcp/443)", sshPolicyOff}},
		{
			name: "a member group", when: all(orphanAll, members("devs")),
			writes: []string{"resource-1 (10.0.0.1/32, named web.shop+wiki)", "key-2 (in devs)", sshPolicyOff},
		},
		{name: "a key's last group", when: all(removing(ciKey), members("guests")), writes: []string{"key-2 (in no group) revoked"}},
		{name: "a key's labels", when: all(removing(ciKey), addresses("")), writes: []string{"key-2 (in devs+ops) revoked"}},
		{name: "an address", when: all(removing(dbResource), addresses("*.prod.internal")), writes: []string{dbDisabled, dbRecord}},
		{name: "a full name", when: all(removing(dbResource), addresses(dbAddress)), writes: []string{dbRecord}},
		{name: "a Service's address and names need no permission", when: all(orphanWeb, addresses(""))},
		{name: "unless the Service is gone", when: all(orphanWeb, removing(webService), addresses("")), writes: append([]string{webDisabled}, webRecords...)},
		{name: "a short alias without its router", when: all(orphanWeb, removing(prodRouter), addresses("")), writes: webRecords[1:]},
		{name: "a typo in the router's dnsZoneRef", when: all(orphanWeb, declaring(prodRouter, "dnsZoneRef: {name: typo}"), addresses(""))},
		{name: "a zone", when: all(removing(prodZone), addresses("")), writes: []string{zoneDisabled}},
		{
			name: "a zone whose name another DNSZone has taken", writes: []string{zoneDisabled},
			when: all(removing(prodZone), declaring(prodZone, "domain: other.internal"), addresses("other.internal")),
		},
		{name: "a zone that is back without status", when: all(removing(prodZone), declaring(prodZone, "domain: prod.internal"), addresses(""))},
		{
			name: "an object that only someone else's finalizer keeps", writes: []string{sshPolicyOff},
			when: all(deleting(sshPolicy), func(f *fixture) { f.find(sshPolicy).SetFinalizers([]string{"example.com/keep"}) }, sources("")),
		},
		{
			name: "while the zones cannot be listed", writes: []string{dbDisabled, webPolicyOff},
			when: all(removing(dbResource), removing(webPolicy), restricted, func(f *fixture) { f.remote.Unread = []account.Collection{account.Zones} }),
		},
		{
			name: "a namespace that is gone, under restriction", when: all(withoutNamespace, restricted),
			writes: slices.Concat([]string{"entry-1 (group-1, metric 9999, disabled)", "resource-1 (10.0.0.1/32, named web.shop+wiki, disabled)"}, webRecords, []string{
				dbDisabled, dbRecord, "key-1 (in group-1) revoked", "key-2 (in no group) revoked", zoneDisabled, webPolicyOff, sshPolicyOff,
			}),
		},
		{name: "warning tenancy", when: all(removing(sshPolicy), sources(""), warnOnly), warnings: wouldRefuse(`"ops"`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			writes, warnings := f.limitOrphans()
			expect(f, "writes", writes, c.writes)
			f.expectMessages("warnings", warnings, c.warnings)
			writes, _ = f.limitOrphans()
			expect(f, "writes at rest", writes, nil)

			// The objects come back, and the limits go.
			f.objects, f.settings, f.remote.Unread = start.objects.deepCopy(), start.settings, nil
			f.settle()
			access := func(contents account.Contents) string {
				return string(f.encode(account.Contents{Routers: contents.Routers, Resources: contents.Resources, Zones: contents.Zones, Policies: contents.Policies}))
			}
			expect(f, "the account", access(f.remote.Contents), access(start.remote.Contents))
			expect(f, "a key is still revoked", slices.ContainsFunc(f.remote.SetupKeys, func(key netbird.SetupKey) bool { return key.Revoked }), false)
		})
	}
}

func TestAnOrphanObeysItsRoutersAllowedNamespaces(t *testing.T) {
	edge := ref{v1alpha1.NetworkRouterKind, "other/edge"}
	f := newFixture(t, withWeb)
	f.remote.Networks[0].Description = markerOf(clusterName, edge, "network").String()
	all(removing(webResource), declaring(edge, "allowedNamespaces: {matchLabels: {vpn: 'yes'}}"), warnOnly)(f)
	shop := f.objects[0].(*corev1.Namespace)

	shop.Labels = map[string]string{"vpn": "yes"}
	writes, _ := f.limitOrphans()
	expect(f, "writes while selected", writes, nil)
	shop.Labels = nil
	f.limitOrphans()
	expect(f, "enabled", f.remote.Resources[0].Enabled, false)
}

func TestAnOrphanGivesUpWhatIsAnotherNamespaces(t *testing.T) {
	f := newFixture(t, settled(dbResource, "address: "+dbAddress+", name: east/other/db, dnsAliases: [db.other.prod.internal]", withRouter),
		removing(dbResource), limiting(v1alpha1.AllowedAddressesAnnotation, "*"))
	f.limitOrphans()
	expect(f, "name", f.remote.Resources[0].Name, "east/shop/db (resource-1)")
	expect(f, "enabled", f.remote.Resources[0].Enabled, true)
	expect(f, "record", f.remote.Zones[0].Records[0].Content, "0.0.0.1")
}

func TestAnOrphanedLoadBalancerCountsAsAnAddress(t *testing.T) {
	f := newFixture(t, withRouter, declaring(webService, httpsPorts+", type: LoadBalancer, clusterIPs: ["+webIP+"]"))
	get[*corev1.Service](f, webService.name).Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.7"}}
	all(settled(webResource, "serviceRef: {name: web}, via: LoadBalancer"), removing(webResource))(f)
	for _, c := range []struct {
		allowed string
		enabled bool
	}{{"192.0.2.0/24", true}, {"10.0.0.0/8", false}} {
		f.limit(v1alpha1.AllowedAddressesAnnotation, c.allowed)
		f.limitOrphans()
		expect(f, "enabled within "+c.allowed, f.remote.Resources[0].Enabled, c.enabled)
	}
}

func TestAnOrphanedZoneDoesNotHideAnotherNamespacesNames(t *testing.T) {
	nested := ref{v1alpha1.DNSZoneKind, "nested"}
	f := newFixture(t, settled(nested, "domain: other.prod.internal, distributionGroups: [{name: All}]", withRouter),
		func(f *fixture) {
			edge := get[*v1alpha1.NetworkRouter](f, prodRouter.name).DeepCopy()
			edge.Namespace = "other"
			f.put(edge)
		},
		removing(nested), limiting(v1alpha1.AllowedAddressesAnnotation, "*"))
	writes, _ := f.limitOrphans()
	expect(f, "writes", writes, []string{"zone-2 (other.prod.internal, for All, disabled)"})
}
