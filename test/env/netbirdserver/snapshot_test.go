package netbirdserver_test

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	nb "github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// addSite makes one object of every kind, all with the given name.
func addSite(t *testing.T, server *nb.Server, name string) {
	t.Helper()
	ctx := t.Context()
	groups := nb.IDs{must(server.Groups().Create(ctx, nb.Group{Name: name}))(t).ID}
	key := must(server.SetupKeys().Create(ctx, nb.SetupKey{Name: name, Type: nb.KeyReusable, AutoGroups: groups, Ephemeral: true, ExpiresIn: 3600}))(t)
	NewWithT(t).Expect(server.SetConnected(ctx, must(server.Enroll(ctx, key.Key, name))(t).ID, true)).To(Succeed())

	network := must(server.Networks().Create(ctx, nb.Network{Name: name}))(t)
	must(server.Routers(network.ID).Create(ctx, nb.Router{PeerGroups: groups, Metric: 9999, Enabled: true}))(t)
	resource := must(server.Resources(network.ID).Create(ctx, nb.Resource{Name: name, Address: "10.0.0.1", Groups: groups}))(t)

	zone := must(server.Zones().Create(ctx, nb.Zone{Name: name, Domain: name + ".example", DistributionGroups: groups}))(t)
	must(server.Records(zone.ID).Create(ctx, nb.Record{Name: zone.Domain, Type: "A", Content: "10.0.0.1"}))(t)

	check := must(server.PostureChecks().Create(ctx, nb.PostureCheck{Name: name, Checks: nb.Checks{NetBirdVersion: nb.VersionCheck{MinVersion: "0.60.0"}}}))(t)
	must(server.Policies().Create(ctx, nb.Policy{Name: name, Enabled: true, SourcePostureChecks: nb.IDs{check.ID}, Rules: []nb.Rule{{
		Enabled: true, Action: "accept", Protocol: "tcp", Ports: []string{"80", "443"},
		Sources: groups, DestinationResource: &nb.ResourceRef{ID: resource.ID, Type: resource.Type},
	}}}))(t)
}

func startWithSites(t *testing.T, names ...string) (*nb.Server, nb.Account) {
	t.Helper()
	server := start(t, nb.Options{})
	for _, name := range names {
		addSite(t, server, name)
	}
	return server, must(server.Snapshot(t.Context()))(t)
}

func TestCanonicalAccountsDifferOnlyInSubstance(t *testing.T) {
	g := NewWithT(t)
	_, first := startWithSites(t, "east", "west")
	server, second := startWithSites(t, "west", "east")
	g.Expect(second).NotTo(Equal(first))
	g.Expect(second.Canonical()).To(BeComparableTo(first.Canonical()))
	g.Expect(first.Canonical().Routers).To(HaveExactElements(
		nb.Router{NetworkID: "east", PeerGroups: nb.IDs{"east"}, Metric: 9999, Enabled: true},
		nb.Router{NetworkID: "west", PeerGroups: nb.IDs{"west"}, Metric: 9999, Enabled: true}))

	resource := second.Resources[0]
	g.Expect(server.Resources(resource.NetworkID).Delete(t.Context(), resource.ID)).To(Succeed())
	g.Expect(must(server.Snapshot(t.Context()))(t).Canonical().Policies).To(ContainElement(
		HaveField("Rules", ConsistOf(HaveField("DestinationResource", Equal(&nb.ResourceRef{ID: nb.Dangling, Type: "host"}))))))
}

func writeBack[T any](t *testing.T, collection nb.Collection[T], id string) {
	t.Helper()
	must(collection.Edit(t.Context(), id, func(*T) {}))(t)
}

func TestWritingBackWhatWasReadChangesNothing(t *testing.T) {
	server, before := startWithSites(t, "east")
	network, zone := before.Networks[0], before.Zones[0]
	writeBack(t, server.Groups(), before.Routers[0].PeerGroups[0])
	writeBack(t, server.SetupKeys(), before.SetupKeys[0].ID)
	writeBack(t, server.Peers(), before.Peers[0].ID)
	writeBack(t, server.Networks(), network.ID)
	writeBack(t, server.Routers(network.ID), network.Routers[0])
	writeBack(t, server.Resources(network.ID), network.Resources[0])
	writeBack(t, server.Zones(), zone.ID)
	writeBack(t, server.Records(zone.ID), zone.Records[0].ID)
	writeBack(t, server.PostureChecks(), before.PostureChecks[0].ID)
	for _, policy := range before.Policies {
		writeBack(t, server.Policies(), policy.ID)
	}
	NewWithT(t).Expect(must(server.Snapshot(t.Context()))(t).Canonical()).To(BeComparableTo(before.Canonical()))
}

func TestRefusalsCarryStatusAndMessage(t *testing.T) {
	g := NewWithT(t)
	server, account := startWithSites(t, "east")
	g.Expect(server.DeletePeer(t.Context(), account.Peers[0].ID)).To(Succeed())
	g.Expect(nb.HasStatus(server.DeletePeer(t.Context(), account.Peers[0].ID), http.StatusNotFound)).To(BeTrue())
	_, err := server.Groups().Create(t.Context(), nb.Group{Name: "east"})
	g.Expect(err).To(MatchError("POST /api/groups: 409 group with name east already exists"))
}
