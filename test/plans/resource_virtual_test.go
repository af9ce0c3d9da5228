package plans_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

func withRanges(ranges string) func(*fixture) {
	return func(f *fixture) {
		f.remote.Settings = &netbird.AccountSettings{}
		f.declare(prodRouter, routerSpec+", addressRanges: ["+ranges+"]")
	}
}

// exposing declares a Service and a resource for it.
func exposing(name, clusterIP string) func(*fixture) {
	return all(declaring(ref{"Service", name}, httpsPorts+", clusterIPs: ["+clusterIP+"]"), settled(ref{v1alpha1.NetworkResourceKind, name}, "serviceRef: {name: "+name+"}"))
}

func ingressOf(f *fixture, service string) (ips []string) {
	for _, ingress := range get[*corev1.Service](f, service).Status.LoadBalancer.Ingress {
		ips = append(ips, ingress.IP)
	}
	return ips
}

// routedAt checks that NetBird, the name and kube-proxy agree on an address.
func routedAt(name, ip string, virtual bool) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		status := get[*v1alpha1.NetworkResource](f, name).Status
		expect(f, "the resource's address", row(f.remote.Resources, status.ResourceID).Address, ip+"/32")
		var contents, balanced []string
		for _, record := range f.remote.Zones[0].Records {
			if record.Name == name+".shop.prod.internal" {
				contents = append(contents, record.Content)
			}
		}
		if virtual {
			balanced = []string{ip}
		}
		expect(f, "the name's addresses", contents, []string{ip})
		expect(f, "the twin's addresses", ingressOf(f, names.LoadBalancerService(name)), balanced)
	}
}

func TestAddressRanges(t *testing.T) {
	theirs := func(f *fixture) {
		marker := markerOf("west", prodRouter, "")
		marker.Ranges = []string{"198.18.0.0/16"}
		f.remote.Networks = append(f.remote.Networks, netbird.Network{ID: "theirs", NetworkSettings: netbird.NetworkSettings{Name: "west", Description: marker.String()}})
	}
	marked := []string{"update network-1 (prod)"}
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "one for each family", when: withRanges("198.18.1.0/24, 'fd00:18::/112'"), writes: marked},
		{name: "two of one family", when: withRanges("198.18.1.0/24, 198.18.2.0/24"), writes: marked, problems: []string{"stalled InvalidSpec: spec.addressRanges[1] ... same IP family"}},
		{name: "the account's settings are not known yet", when: all(withRanges("198.18.1.0/24"), func(f *fixture) { f.remote.Settings = nil }), writes: marked,
			problems: []string{"WaitingForAddress: the account's settings"}},
		{name: "a typo", when: withRanges("198.18.1/24"), problems: []string{"stalled InvalidSpec: spec.addressRanges[0] ... not a CIDR"}},
		{name: "the VPN's own", when: withRanges("100.70.0.0/24"), writes: marked, problems: []string{"stalled AddressRangeUnusable: 100.64.0.0/10 ... the VPN's peers"}},
		{name: "the cluster's own", when: all(withRanges("10.244.3.0/24"), func(f *fixture) {
			f.put(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: corev1.NodeSpec{PodCIDRs: []string{"10.244.0.0/16"}}})
		}), writes: marked, problems: []string{"stalled AddressRangeUnusable: 10.244.0.0/16 ... the pods of Node a"}},
		{name: "the Nodes cannot be listed, and a revocation is still made", writes: []string{"update network-1 (prod)", "revoke: update entry-1 (group-1, metric 9999)"},
			when: func(f *fixture) {
				withRanges("198.18.1.0/24")(f)
				f.remote.Routers[0].PeerGroups, f.cachedOnly = append(f.remote.Routers[0].PeerGroups, idOf("devs")), true
			}, problems: []string{"Retrying: the cluster's own addresses"}},
		{name: "another cluster's", when: all(theirs, withRanges("198.18.1.0/24")), writes: marked, warnings: []string{"AddressOverlap: 198.18.0.0/16 ... cluster west"}},
		{name: "full", when: all(withRanges("198.18.1.1/32"), exposing("web", webIP)), warnings: []string{"AddressRangeFull: 198.18.1.1/32"}},
		{name: "narrowed", when: all(withRanges("198.18.1.0/24"), exposing("web", webIP), withRanges("198.18.1.128/25")), writes: marked,
			warnings: []string{"AddressOutsideRange: 198.18.1.1"}},
	})
}

func TestAVirtualAddress(t *testing.T) {
	const first, spec = "198.18.1.1", "serviceRef: {name: web}"
	kept := routedAt("web", first, true)
	forgetStatus := func(f *fixture) {
		get[*v1alpha1.NetworkResource](f, "web").Status = v1alpha1.NetworkResourceStatus{}
		get[*v1alpha1.NetworkRouter](f, "prod").Status.VirtualAddresses = nil
	}
	runCases(t, webResource, all(withRouter, withRanges("198.18.1.0/29"), exposing("web", webIP)), []planCase{
		{name: "is at rest", then: kept},
		{name: "outlasts the cluster IP", when: declaring(webService, httpsPorts+", clusterIPs: [10.0.0.9]"), then: kept},
		{name: "outlasts a rebuild", when: all(forgetStatus, removing(ref{"Service", names.LoadBalancerService("web")}), exposing("db", "10.0.0.2"), settling),
			then: all(kept, routedAt("db", "198.18.1.2", true))},
		{name: "outlasts a deletion in the dashboard", when: all(func(f *fixture) {
			f.remote.Resources = nil
			f.leaveNetworks("resource-1")
		}, settling), then: kept},
		{name: "outlasts its range", when: all(withRanges("198.18.2.0/24"), settling), warnings: []string{"AddressOutsideRange: keeps 198.18.1.1"}, then: kept},
		{name: "outlasts a typo in its range", when: all(withRanges("198.18.1/29"), settling), then: kept},
		{name: "is not the next to be given out", when: all(exposing("db", "10.0.0.2"), deleting(dbResource), settling, exposing("api", "10.0.0.3")),
			then: routedAt("api", "198.18.1.3", true)},
		{name: "is given up for via", when: settled(webResource, spec+", via: ClusterIP"), then: routedAt("web", webIP, false)},
		{name: "is given up with the ranges", when: settled(prodRouter, routerSpec), then: routedAt("web", webIP, false)},
		{name: "is not taken by a Service that claims it", when: declaring(ref{"Service", "other/thief"}, "externalIPs: ["+first+"]"),
			warnings: []string{"AddressIntercepted: Service other/thief"}, then: kept},
	})
}

func TestGettingAVirtualAddress(t *testing.T) {
	const spec = "serviceRef: {name: web}"
	runCases(t, webResource, all(withRouter, withWebService), []planCase{
		{name: "the cluster IP stays until kube-proxy knows", when: all(settled(webResource, spec), withRanges("198.18.1.0/24"), passOf(prodRouter), passOf(webResource)),
			problems: []string{"WaitingForAddress: to have the address in its status"}, then: all(routedAt("web", webIP, false), settling, routedAt("web", "198.18.1.1", true))},
		{name: "a webhook refuses the Service with status 400", when: all(settled(webResource, spec), withRanges("198.18.1.0/24"), passOf(prodRouter), func(f *fixture) {
			f.childErrors = map[plan.ChildKey]error{{Kind: "Service", Name: names.LoadBalancerService("web")}: apierrors.NewBadRequest("no load balancers")}
		}), writes: []string{"update resource-1 (10.0.0.1/32, named web.shop)"}, problems: []string{"stalled AddressRangeUnusable: no load balancers ... set via to ClusterIP"}},
		{name: "via without a range", spec: spec + ", via: Virtual", problems: []string{"stalled AddressRangeUnusable: Set its spec.addressRanges"}},
		{name: "a range of the other family", when: all(withRanges("'fd00:18::/112'"), settled(webResource, spec)), then: routedAt("web", webIP, false)},
		{name: "a range that is refused", spec: spec, when: all(withRanges("100.70.0.0/24"), passOf(prodRouter)), problems: []string{"stalled AddressRangeUnusable: the VPN's peers"}},
		{name: "a full range", when: all(withRanges("198.18.1.1/32"), exposing("db", "10.0.0.2"), declaring(webResource, spec)), problems: []string{"stalled AddressRangeFull: Widen it"}},
		{name: "an address that someone else routes", when: all(settled(dbResource, "address: 198.18.1.1"), withRanges("198.18.1.0/24"), settled(webResource, spec)),
			then: routedAt("web", "198.18.1.2", true)},
		{name: "a Service of our class is its own load balancer", when: all(withRanges("198.18.1.0/24"), func(f *fixture) {
			f.settings.DefaultRouter = v1alpha1.RouterReference{Namespace: namespace, Name: "prod"}
		}, settled(webService, httpsPorts+", clusterIPs: ["+webIP+"], type: LoadBalancer, loadBalancerClass: "+v1alpha1.LoadBalancerClass)), warnings: []string{"NodePortsOpen"}, then: func(f *fixture) {
			expect(f, "its addresses", ingressOf(f, "web"), []string{"198.18.1.1"})
			expect(f, "a twin exists", f.exists(ref{"Service", names.LoadBalancerService("web")}), false)
		}},
		{name: "a Service without a selector lends its endpoints", when: all(withRanges("198.18.1.0/24"), declaring(webService, "ports: [{port: 443}], clusterIPs: ["+webIP+"]"), func(f *fixture) {
			f.put(&discoveryv1.EndpointSlice{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web-1", Labels: map[string]string{discoveryv1.LabelServiceName: "web"}},
				Endpoints:  []discoveryv1.Endpoint{{Addresses: []string{"192.0.2.7"}}},
			})
		}, settled(webResource, spec)), then: func(f *fixture) {
			expect(f, "the twin's endpoints", f.slicesOf(names.LoadBalancerService("web"))[0].Endpoints, f.slicesOf("web")[0].Endpoints)
		}},
	})
}
