package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestABadAddressIsRefusedWithItsCause(t *testing.T) {
	var cases []planCase
	for address, cause := range map[string]string{
		"10.0.0.256": "IPv4", "10.0.0": "IPv4", "10.0.0.0/33": "prefix length", "10.0.0.1:443": "port",
		"https://example.com": "URL", "*": "wildcard", "a.*.example.com": "wildcard", "None": "headless", "db_.example.com": "db_.example.com ... ends with _",
		"  ": "empty", "a..example.com": "empty label", "2001:db8:::1": "IPv6",
	} {
		cases = append(cases, planCase{name: address, spec: fmt.Sprintf("address: %q", address), problems: []string{"stalled InvalidSpec: spec.address ... " + cause}})
	}
	runCases(t, dbResource, withRouter, cases)
}

// expectRouted checks that devs reach the web Service at its addresses and by its name, with a record for each.
func expectRouted(open string, addresses []string, recordTypes ...string) func(*fixture) {
	return func(f *fixture) {
		status, records := get[*v1alpha1.NetworkResource](f, "web").Status, f.remote.Zones[0].Records
		expect(f, "addresses", status.Addresses, addresses)
		expect(f, "dnsNames", status.DNSNames, []string{webName})
		expect(f, "dnsZoneID", status.DNSZoneID, "zone-1")
		expect(f, "answers", netbird.IDs(f.laptop("devs").Resolve(webName)).Sorted(), netbird.IDs(addresses).Sorted())
		if len(records) != len(addresses) || len(status.ResourceIDs) != len(addresses) {
			f.t.Fatalf("%q have the records %v and the resources %q", addresses, records, status.ResourceIDs)
		}
		var resourceNames []string
		for i, address := range addresses {
			resource := row(f.remote.Resources, status.ResourceIDs[i])
			routed, _, _ := strings.Cut(resource.Address, "/")
			resourceNames = append(resourceNames, resource.Name)
			expect(f, "routed address", routed, address)
			expect(f, "record", records[i].RecordSettings, netbird.RecordSettings{Name: webName, Type: recordTypes[i], Content: address, TTL: 300})
			expectOpen("devs", address, open)(f)
		}
		expect(f, "resourceID", status.ResourceID, status.ResourceIDs[0])
		expect(f, "dnsRecordID", status.DNSRecordID, records[0].ID)
		expect(f, "first resource name", slices.Min(resourceNames), "east/shop/web")
	}
}

func TestHowAServiceIsReached(t *testing.T) {
	const four, six = webIP, "fd00::1"
	const forDevs = "serviceRef: {name: web}, access: [{from: [{name: devs}]}]"
	service := func(spec string) func(*fixture) { return all(declaring(webService, spec), settling) }
	at := func(serviceType string, ips ...string) func(*fixture) {
		return service(fmt.Sprintf("%s, type: %s, clusterIPs: ['%s']", httpsPorts, serviceType, strings.Join(ips, "', '")))
	}
	inCluster := []string{"web.shop.svc.east.local"}
	runCases(t, webResource, all(withRouter, declaring(webResource, forDevs)), []planCase{
		{name: "ClusterIP", when: at("ClusterIP", four), then: expectRouted("tcp/443", []string{four}, "A")},
		{name: "NodePort", when: at("NodePort", four), then: expectRouted("tcp/443", []string{four}, "A")},
		{name: "LoadBalancer", when: at("LoadBalancer", four), then: expectRouted("tcp/443", []string{four}, "A")},
		{name: "IPv6", when: at("ClusterIP", six), then: expectRouted("tcp/443", []string{six}, "AAAA")},
		{name: "dual stack", when: at("ClusterIP", four, six), then: expectRouted("tcp/443", []string{four, six}, "A", "AAAA")},
		{name: "dual stack, IPv6 first", when: at("ClusterIP", six, four), then: expectRouted("tcp/443", []string{six, four}, "AAAA", "A")},
		{name: "headless, at its target ports", when: at("ClusterIP", "None"), then: expectRouted("tcp/8443", inCluster, "CNAME")},
		{
			name: "ExternalName", when: service("type: ExternalName, externalName: db.example.com, ports: [{port: 5432}]"),
			then: expectRouted("tcp/5432", inCluster, "CNAME"),
		},
		{name: "via DNS, at its own ports", spec: forDevs + ", via: DNS", when: at("ClusterIP", four), then: expectRouted("tcp/443", inCluster, "CNAME")},
		{
			name: "never at a headless Service's None", spec: forDevs + ", via: ClusterIP", when: at("ClusterIP", "None"),
			problems: []string{"stalled ServiceHasNoAddress", "ResourceNotFound"},
			then:     func(f *fixture) { expect(f, "resources", f.remote.Resources, nil) },
		},
		{
			name:     "not at a named target port",
			when:     service("clusterIP: None, selector: {app: web}, ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 9090, targetPort: 9090}]"),
			warnings: []string{`PortsLeftOut: "http"`}, then: expectRouted("tcp/9090", inCluster, "CNAME"),
		},
		{
			name:     "not over SCTP",
			when:     service("clusterIPs: [10.0.0.1], selector: {app: web}, ports: [{port: 53}, {port: 53, protocol: UDP}, {port: 3868, protocol: SCTP}]"),
			warnings: []string{"PortsLeftOut: SCTP"}, then: expectRouted("tcp/53 udp/53", []string{four}, "A"),
		},
		{
			name:     "not at all once only SCTP is left",
			when:     all(at("ClusterIP", four), service("clusterIPs: [10.0.0.1], selector: {app: web}, ports: [{port: 3868, protocol: SCTP}]")),
			problems: []string{"stalled InvalidSpec: SCTP"}, then: expectOpen("devs", four, ""),
		},
	})
}
