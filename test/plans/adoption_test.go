package plans_test

import (
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

var allowingAdoption = limiting(v1alpha1.AllowAdoptionAnnotation, "true")

func adopting(subject ref, ids string) func(*fixture) {
	return func(f *fixture) { f.find(subject).SetAnnotations(map[string]string{v1alpha1.AdoptAnnotation: ids}) }
}

// withOffice is made in the dashboard: a network with a router entry, and a resource that devs reach on 443/TCP and 53/UDP.
func withOffice(f *fixture) {
	f.addGroups("servers", "gateways")
	f.remote.Networks = append(f.remote.Networks, netbird.Network{
		ID: "office", NetworkSettings: netbird.NetworkSettings{Name: "Office"}, Routers: []string{"old-entry"}, Resources: []string{"nas"},
	})
	f.remote.Routers = append(f.remote.Routers, netbird.Router{ID: "old-entry", RouterSettings: netbird.RouterSettings{PeerGroups: []string{idOf("gateways")}, Metric: 9999, Enabled: true}})
	f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: "gateway", Connected: true, Groups: []string{idOf("gateways")}})
	f.remote.Resources = append(f.remote.Resources, netbird.Resource{
		ID: "nas", Type: "host", ResourceSettings: netbird.ResourceSettings{Name: "NAS", Address: "192.0.2.7/32", Enabled: true, Groups: []string{idOf("servers")}},
	})
	for _, opened := range [][2]string{{"udp", "53"}, {"tcp", "443"}} {
		f.remote.Policies = append(f.remote.Policies, netbird.Policy{ID: "old-" + opened[0], PolicySettings: netbird.PolicySettings{Enabled: true, Rules: []netbird.Rule{{
			Enabled: true, Action: netbird.ActionAccept, Protocol: opened[0], Ports: []string{opened[1]}, Sources: []string{idOf("devs")}, Destinations: []string{idOf("servers")},
		}}}})
	}
}

var expectOfficeWorks = expectOpen("devs", "192.0.2.7", "tcp/443 udp/53")

const notAllowedToAdopt = "stalled NotPermitted: " + v1alpha1.AllowAdoptionAnnotation

func TestARouterAdopts(t *testing.T) {
	const spec = "networkName: Office, workloadOverride: {replicas: 1}"
	office, withEntry := adopting(prodRouter, "office"), adopting(prodRouter, " office,old-entry ")
	connected := all(withEntry, settling, func(f *fixture) { f.rollOut(firstPod) })
	runCases(t, prodRouter, all(withOffice, allowingAdoption, declaring(prodRouter, spec)), []planCase{
		{name: "a network, beside whose entry it puts its own", when: all(office, settling), problems: []string{"RollingOut"}, then: func(f *fixture) {
			expect(f, "networks", len(f.remote.Networks), 1)
			expect(f, "entries", []string(f.remote.Networks[0].Routers.Sorted()), []string{"entry-1", "old-entry"})
			expectOfficeWorks(f)
		}},
		{name: "nothing without the permission", when: all(office, limiting(v1alpha1.AllowAdoptionAnnotation, "yes")), problems: []string{notAllowedToAdopt}},
		{
			name: "nothing without it under --tenancy=warn", problems: []string{notAllowedToAdopt},
			when: all(office, limiting(v1alpha1.AllowAdoptionAnnotation, ""), func(f *fixture) { f.settings.WarnOnly = true }),
		},
		{name: "nothing with a typo, and makes no network in its place", when: adopting(prodRouter, "ofice"), problems: []string{"AdoptionPending: ofice"}},
		{name: "nothing from a listing older than itself", when: all(office, func(f *fixture) { f.listingAge = time.Hour }), problems: []string{"AdoptionPending: list"}},
		{name: "no network with another's marker", problems: []string{"stalled OwnedByAnother: west"}, when: all(office, func(f *fixture) {
			f.remote.Networks[0].Description = markerOf("west", prodRouter, "network").String()
		})},
		{name: "no entry without its network", when: adopting(prodRouter, "old-entry"), problems: []string{"stalled InvalidSpec: not in this router's network"}},
		{name: "no second network", when: all(settling, office), problems: []string{"stalled InvalidSpec: only one", "RollingOut"}},
		{name: "an entry, not before its pods are connected", when: all(withEntry, settling), problems: []string{"RollingOut", "AdoptionPending: old-entry"}, then: expectOfficeWorks},
		{name: "an entry, once they are", when: connected, writes: []string{"revoke: update old-entry (group-1, metric 9999)"}, then: all(expectOfficeWorks, func(f *fixture) {
			expect(f, "adopted", get[*v1alpha1.NetworkRouter](f, "prod").Status.AdoptedIDs, []string{"office", "old-entry"})
		})},
		{name: "once, and then needs no permission, even after a rebuild", when: all(connected, settling, limiting(v1alpha1.AllowAdoptionAnnotation, ""), func(f *fixture) {
			get[*v1alpha1.NetworkRouter](f, "prod").Status = v1alpha1.NetworkRouterStatus{}
		})},
		{name: "nothing when it is deleted first", when: all(office, deleting(prodRouter)), then: expectOfficeWorks},
	})
}

func TestAResourceAdopts(t *testing.T) {
	const spec, marked = "name: NAS, address: 192.0.2.7, groups: [{name: servers}]", "update nas (192.0.2.7/32, in servers)"
	subject := ref{v1alpha1.NetworkResourceKind, "nas"}
	nas := adopting(subject, "nas")
	router := all(declaring(prodRouter, "workloadOverride: {replicas: 1}"), adopting(prodRouter, "office"), settling)
	runCases(t, subject, all(withOffice, allowingAdoption, router), []planCase{
		{name: "with one write", spec: spec, when: nas, writes: []string{marked}, then: expectOfficeWorks},
		{
			name: "nothing without the permission, and makes no AccessPolicy", spec: spec + ", access: [{from: [{name: ops}], ports: [{port: 22}]}]",
			when: all(nas, limiting(v1alpha1.AllowAdoptionAnnotation, "")), problems: []string{notAllowedToAdopt},
		},
		{name: "nothing while a group is missing", spec: "address: 192.0.2.7, groups: [{name: severs}]", when: nas, problems: []string{"GroupNotFound: severs", "AdoptionPending: nas"}},
		{name: "nothing while its router is missing", spec: spec + ", networkRouterRef: {name: prdo}", when: nas, problems: []string{"RouterNotFound", "AdoptionPending: nas"}},
		{
			name: "nothing at an address that the namespace may not route", spec: spec, when: all(nas, limiting(v1alpha1.AllowedAddressesAnnotation, "")),
			problems: []string{"stalled NotPermitted: 192.0.2.7", "AdoptionPending: nas"},
		},
		{
			name: "nothing into a network that nobody routes", spec: spec + ", networkRouterRef: {name: edge}",
			when: all(nas, withNetwork(edgeRouter, "")), problems: []string{"AdoptionPending: shop/edge has a connected peer"},
		},
		{name: "no resource with another's marker", spec: spec, problems: []string{"stalled OwnedByAnother: west"}, when: all(nas, func(f *fixture) {
			f.remote.Resources[0].Description = markerOf("west", subject, "ipv4").String()
		})},
		{name: "no second resource for one address", spec: "address: 192.0.2.8", when: all(settling, nas), problems: []string{"stalled InvalidSpec: nas is not adopted"}, then: expectOfficeWorks},
		{name: "and makes it again if it is deleted afterwards", spec: spec, writes: []string{"create resource (192.0.2.7/32, in servers)"}, when: all(nas, settling, func(f *fixture) {
			f.remote.Resources = nil
			f.leaveNetworks("nas")
		})},
		{name: "nothing when it is deleted first", spec: spec, when: all(nas, deleting(subject)), then: expectOfficeWorks},
	})
}

func TestAPolicyAdopts(t *testing.T) {
	const rule = "{from: [{name: devs}], to: [{group: {name: servers}}], ports: [{port: 443}, {port: 53, protocol: UDP}]}"
	const spec, expired = "rules: [" + rule + "]", "expiresAt: '2020-01-01T00:00:00Z', rules: [" + rule + "]"
	const tcp, udp = "update old-tcp (devs > servers, tcp/443)", "update old-udp (devs > servers, udp/53)"
	subject := ref{v1alpha1.AccessPolicyKind, "staff"}
	both, forbidden := adopting(subject, "old-udp,old-tcp"), limiting(v1alpha1.AllowAdoptionAnnotation, "")
	runCases(t, subject, all(withOffice, allowingAdoption), []planCase{
		{name: "each as the policy that it is like", spec: spec, when: both, writes: []string{tcp, udp}},
		{
			name: "after making the others, so that nothing is lost in between", when: adopting(subject, "old-tcp"),
			spec:   "rules: [{from: [{name: devs}], to: [{group: {name: servers}}], ports: [{port: 443}]}, {from: [{name: ops}], to: [{group: {name: servers}}], ports: [{port: 22}]}]",
			writes: []string{"create policy (ops > servers, tcp/22)", tcp},
		},
		{name: "nothing without the permission", spec: spec, when: all(both, forbidden), problems: []string{notAllowedToAdopt}},
		{name: "none if one id is wrong", spec: spec, when: adopting(subject, "old-tcp,old-upd"), problems: []string{"AdoptionPending: old-upd"}},
		{
			name: "nothing while a reference is unresolved", spec: "rules: [{from: [{name: dves}], to: [{group: {name: servers}}], ports: [{port: 443}]}]",
			when: adopting(subject, "old-tcp"), problems: []string{"GroupNotFound", "AdoptionPending: old-tcp"},
		},
		{
			name: "no more than its rules need", spec: "rules: [{from: [{name: devs}], to: [{group: {name: servers}}], ports: [{port: 443}]}]",
			when: both, problems: []string{"stalled InvalidSpec: old-udp is not adopted"},
		},
		{name: "no policy with another's marker", spec: spec, problems: []string{"stalled OwnedByAnother: west"}, when: all(both, func(f *fixture) {
			f.remote.Policies[0].Description = markerOf("west", subject, "part").String()
		})},
		{
			name: "and still revokes while another id is refused", spec: spec,
			when:   all(adopting(subject, "old-tcp"), settling, forbidden, declaring(subject, "rules: [{from: [{name: devs}], to: [{group: {name: servers}}], ports: [{port: 53, protocol: UDP}]}]"), both),
			writes: []string{"revoke: delete old-tcp"}, problems: []string{notAllowedToAdopt},
		},
		{name: "and ends them if it has expired", spec: expired, when: both, writes: []string{"revoke: delete old-tcp", "revoke: delete old-udp"}},
		{name: "and does not claim to have, without the permission", spec: expired, when: all(both, forbidden), problems: []string{"Expiring", notAllowedToAdopt}},
	})
}
