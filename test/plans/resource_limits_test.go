package plans_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

func restricting(f *fixture) { f.settings.RestrictNamespaces = true }

func onlyWarning(f *fixture) { f.settings.WarnOnly = true }

func allowingAddresses(list string) func(*fixture) {
	return limiting(v1alpha1.AllowedAddressesAnnotation, list)
}

func TestTheAPIServersService(t *testing.T) {
	const spec, selectorless = "networkRouterRef: {name: prod, namespace: shop}, serviceRef: {name: kubernetes}", "clusterIPs: [10.0.0.1], ports: [{port: 443}]"
	service, resource := ref{"Service", "default/kubernetes"}, ref{webResource.kind, "default/api"}
	inDefault := func(annotations map[string]string) func(*fixture) {
		return func(f *fixture) {
			f.put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "default", Annotations: annotations}})
		}
	}
	allowing := func(list string) func(*fixture) {
		return inDefault(map[string]string{v1alpha1.AllowedAddressesAnnotation: list})
	}
	routed := []string{"create resource (10.0.0.1/32, named kubernetes.default)", "create record (kubernetes.default.prod.internal A 10.0.0.1)"}
	refused := []string{"stalled NotPermitted: allowed-addresses"}
	runCases(t, resource, all(withRouter, inDefault(nil), declaring(service, selectorless), declaring(resource, spec)), []planCase{
		{name: "needs no annotation", writes: routed},
		{name: "obeys a list that leaves it out", when: allowing("192.0.2.0/24"), problems: refused},
		{name: "is allowed by a list that has it", when: all(restricting, allowing("10.0.0.1")), writes: routed},
		{name: "obeys --restrict-namespaces", when: restricting, problems: refused},
		{name: "is not an ExternalName of that name", when: declaring(service, "type: ExternalName, externalName: db.example.com"), problems: refused},
		{
			name: "is not its neighbour", spec: "networkRouterRef: {name: prod, namespace: shop}, serviceRef: {name: db}",
			when: declaring(ref{"Service", "default/db"}, selectorless), problems: refused,
		},
	})
	namesake := ref{webResource.kind, "other/api"}
	runCases(t, namesake, all(withRouter, declaring(ref{"Service", "other/kubernetes"}, selectorless)), []planCase{
		{name: "is not its namesake", spec: spec, problems: refused},
	})
}

func TestWhereAServiceLeadsObeysTheLimits(t *testing.T) {
	const spec = "serviceRef: {name: web}, via: LoadBalancer"
	balancedAt := func(ingress corev1.LoadBalancerIngress) func(*fixture) {
		return func(f *fixture) {
			f.declare(webService, httpsPorts+", type: LoadBalancer, clusterIPs: [10.0.0.1]")
			get[*corev1.Service](f, "web").Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{ingress}
		}
	}
	withdrawal := func(address string) []string {
		return []string{"revoke: update resource-1 (" + address + ", named web.shop, disabled)", "revoke: delete record-1", "update resource-1 (" + address + ", disabled)"}
	}
	withdrawn := withdrawal("192.0.2.1/32")
	runCases(t, webResource, settled(webResource, spec, withRouter, balancedAt(corev1.LoadBalancerIngress{IP: "192.0.2.1"})), []planCase{
		{name: "a load balancer needs no annotation", then: expectResourceIDs("resource-1")},
		{name: "it is allowed by the list", when: allowingAddresses("192.0.2.0/24")},
		{name: "it obeys the list", when: allowingAddresses("10.0.0.0/8"), writes: withdrawn, problems: []string{"stalled NotPermitted: load balancer ... 192.0.2.1"}},
		{name: "it obeys --restrict-namespaces", when: restricting, writes: withdrawn, problems: []string{"stalled NotPermitted"}},
		{name: "it is only warned of under --tenancy=warn", when: all(restricting, onlyWarning), warnings: []string{"WouldBeRefused: 192.0.2.1"}},
		{
			name: "it obeys the list when it changes", when: all(allowingAddresses("192.0.2.0/24"), balancedAt(corev1.LoadBalancerIngress{Hostname: "db.example.com"})),
			writes: withdrawn, problems: []string{"stalled NotPermitted: db.example.com"},
		},
		{
			name: "it obeys the list though a suspended spec hides it", spec: "suspend: true, serviceRef: {name: web}", when: allowingAddresses(""),
			writes: withdrawn, problems: []string{"stalled NotPermitted: 192.0.2.1"},
		},
		{name: "its cluster IP needs no permission", when: all(settled(webResource, "serviceRef: {name: web}"), restricting)},
	})

	leadingTo := func(target string) func(*fixture) {
		return declaring(webService, "type: ExternalName, externalName: "+target)
	}
	withdrawn = withdrawal("web.shop.svc.east.local")
	runCases(t, webResource, settled(webResource, "serviceRef: {name: web}", withRouter, leadingTo("db.example.com"), allowingAddresses("db.example.com, *.svc.east.local, prod.internal")), []planCase{
		{name: "an ExternalName is allowed by its target", when: allowingAddresses("db.example.com"), then: expectResourceIDs("resource-1")},
		{name: "it is not allowed by its own name", when: leadingTo("vault.example.com"), writes: withdrawn, problems: []string{"stalled NotPermitted: vault.example.com"}},
		{name: "it is not allowed by a target that cannot be read", when: leadingTo("010.0.0.1"), writes: withdrawn, problems: []string{"stalled NotPermitted: 010.0.0.1"}},
	})
}

func TestNamesThatAreAnotherNamespacesByDefault(t *testing.T) {
	const address = "address: 192.0.2.1, "
	expectName := func(want string) func(*fixture) {
		return func(f *fixture) { expect(f, "name", f.remote.Resources[0].Name, want) }
	}
	limited, created := allowingAddresses("*"), []string{"create resource (192.0.2.1/32)"}
	named := func(label string) []string {
		return []string{"create resource (192.0.2.1/32, named " + label + ")", "create record (" + label + ".prod.internal A 192.0.2.1)"}
	}
	runCases(t, webResource, withRouter, []planCase{
		{name: "a resource name is free without limits", spec: address + "name: east/other/web", writes: created, then: expectName("east/other/web")},
		{
			name: "it is refused with any limit", spec: address + "name: east/other/web", when: limiting(v1alpha1.AllowedSourceGroupsAnnotation, "devs"),
			writes: created, problems: []string{"stalled NotPermitted: east/other/web ... namespace other"}, then: expectName("east/shop/web"),
		},
		{
			name: "it is refused for another cluster of the account", spec: address + "name: west/shop/web", writes: created, problems: []string{"stalled NotPermitted: cluster west"},
			when: all(limited, withNetwork(edgeRouter, ""), func(f *fixture) { f.remote.Networks[1].Description = markerOf("west", edgeRouter, "network").String() }),
		},
		{name: "its own namespace's are allowed", spec: address + "name: east/shop/db", when: limited, writes: created, then: expectName("east/shop/db")},
		{name: "other names with slashes are allowed", spec: address + "name: eu/prod/db", when: limited, writes: created, then: expectName("eu/prod/db")},
		{
			name: "a suspended resource gives it back", when: all(settled(webResource, address+"name: east/other/web"), declaring(webResource, address+"suspend: true"), limited),
			writes: []string{"update resource-1 (192.0.2.1/32)"}, problems: []string{"stalled NotPermitted"}, then: expectName("east/shop/web"),
		},

		{name: "a DNS name is free without limits", spec: address + "dnsAliases: [db.other.prod.internal]", writes: named("db.other")},
		{name: "it is refused with limits", spec: address + "dnsAliases: [db.other.prod.internal]", when: limited, writes: created, problems: []string{"stalled NotPermitted: namespace other"}},
		{name: "so is a wildcard over them", spec: address + "dnsAliases: ['*.other.prod.internal']", when: limited, writes: created, problems: []string{"stalled NotPermitted"}},
		{name: "it is only warned of under --tenancy=warn", spec: address + "dnsAliases: [db.other.prod.internal]", when: all(limited, onlyWarning), writes: named("db.other"), warnings: []string{"WouldBeRefused"}},
		{name: "its own namespace's is allowed", spec: address + "dnsAliases: [db.shop.prod.internal]", when: limited, writes: named("db.shop")},
		{name: "that of no namespace is allowed", spec: address + "dnsAliases: [db.apps.prod.internal]", when: limited, writes: named("db.apps")},
		{
			name: "a suspended resource gives the DNS name back", writes: []string{"revoke: delete record-1"}, problems: []string{"stalled NotPermitted"},
			when: all(settled(webResource, address+"dnsAliases: [db.other.prod.internal]"), declaring(webResource, address+"suspend: true"), limited),
		},
	})
}
