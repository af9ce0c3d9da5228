package plans_test

import (
	"net/netip"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

func (f *proxyFixture) admits(groups ...string) {
	var from []v1alpha1.Source
	for _, name := range groups {
		from = append(from, v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: name}})
	}
	f.proxy.Spec.Access = []v1alpha1.ProxyAccess{{From: from}}
}

func TestWhyAProxyRefusesAPeer(t *testing.T) {
	const admitted = identity.Refusal("")
	// The proxy's own group is proxies, and spec.groups has clusters.
	withPolicy := func(source, destination, port string) func(*proxyFixture) {
		return func(f *proxyFixture) {
			f.addGroups("proxies", "clusters")
			f.proxy.Status.GroupID = idOf("proxies")
			f.put(&v1alpha1.SetupKey{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: names.Proxy("prod").Child()}, Status: v1alpha1.SetupKeyStatus{GroupIDs: []string{idOf("proxies"), idOf("clusters")}},
			})
			f.admits("ops")
			allowing(source, destination, port)(f.fixture)
		}
	}
	twin := func(naming v1alpha1.UserNaming) func(*proxyFixture) {
		return func(f *proxyFixture) {
			f.proxy.Spec.Identity.User, f.remote.Users = naming, append(f.remote.Users, netbird.User{ID: "u-eve", Email: "ada@EXAMPLE.com"})
		}
	}
	for name, test := range map[string]struct {
		given          func(*proxyFixture)
		laptop, server identity.Refusal
	}{
		"no machines by default":              {func(f *proxyFixture) { f.proxy.Spec.Identity = nil }, admitted, identity.Machine},
		"a key's group that people have":      {func(f *proxyFixture) { f.remote.Peers[1].Groups = f.remote.Peers[0].Groups; f.admits("devs") }, admitted, identity.Machine},
		"a typo in machines":                  {func(f *proxyFixture) { f.proxy.Spec.Identity.Machines[0].Name = "opps" }, admitted, identity.Machine},
		"access for people":                   {func(f *proxyFixture) { f.admits("devs") }, admitted, identity.NoAccess},
		"access for machines":                 {func(f *proxyFixture) { f.admits("ops") }, identity.NoAccess, admitted},
		"access for all":                      {func(f *proxyFixture) { f.admits("All") }, admitted, admitted},
		"a typo in access":                    {func(f *proxyFixture) { f.admits("deds") }, identity.NoAccess, identity.NoAccess},
		"the Default policy":                  {withPolicy("All", "All", "443"), identity.NoAccess, admitted},
		"a policy on one of its groups":       {withPolicy("devs", "clusters", "443"), admitted, admitted},
		"a policy on its own group":           {withPolicy("devs", "proxies", "443"), admitted, admitted},
		"a policy for another port":           {withPolicy("devs", "clusters", "22"), identity.NoAccess, admitted},
		"a disabled policy":                   {func(f *proxyFixture) { withPolicy("devs", "clusters", "443")(f); f.remote.Policies[0].Enabled = false }, identity.NoAccess, admitted},
		"an e-mail address of two users":      {twin(v1alpha1.UserByEmail), identity.SharedEmail, admitted},
		"the same, where ids name the people": {twin(""), admitted, admitted},
		"blocked":                             {func(f *proxyFixture) { f.remote.Users[0].Blocked = true }, identity.Blocked, admitted},
		"an expired login":                    {func(f *proxyFixture) { f.remote.Peers[0].LoginExpired = true }, identity.LoginExpired, admitted},
		"not approved":                        {func(f *proxyFixture) { f.remote.Peers[1].ApprovalRequired = true }, admitted, identity.NotApproved},
		"an unknown user":                     {func(f *proxyFixture) { f.remote.Users = nil }, identity.NoName, admitted},
	} {
		t.Run(name, func(t *testing.T) {
			f := newProxyFixture(t)
			test.given(f)
			f.publish()
			for text, want := range map[string]identity.Refusal{"100.64.0.1": test.laptop, "100.64.0.2": test.server} {
				directory, at := f.directory(), netip.MustParseAddr(text)
				expect(f.fixture, "the refusal of "+text, directory.Refusals[at], want)
				expect(f.fixture, text+" is passed on", directory.ByAddress[at] != nil, want == admitted)
			}
		})
	}
}

func TestTheNamesThatAProxyAnswersTo(t *testing.T) {
	f := newProxyFixture(t)
	f.addGroups("proxies")
	f.proxy.Status.GroupID, f.remote.Peers[0].DNSLabel = idOf("proxies"), "laptop.VPN.example"
	f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: "pod", IP: "100.64.0.3", DNSLabel: "pod.vpn.example.", Groups: netbird.IDs{idOf("proxies")}})
	f.publish()
	label := "prod" + workload.ProxyLabelSuffix
	expect(f.fixture, "hosts", f.directory().Hosts, []string{"pod.vpn.example", label, label + ".vpn.example"})
}
