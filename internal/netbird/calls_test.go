package netbird_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func withID[T netbird.Identified](items []T, id string) T {
	return items[slices.IndexFunc(items, func(item T) bool { return item.Identity() == id })]
}

func TestListingsGiveBackWhatWasWritten(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)

	wantEqual(t, withID(must(c.Groups(ctx)), f.group), netbird.Group{ID: f.group, Name: "devs", Issued: "api", HasPeers: true})
	wantEqual(t, must(c.Networks(ctx)), []netbird.Network{{
		ID: f.network, NetworkSettings: netbird.NetworkSettings{Name: "prod"},
		Routers: netbird.IDs{f.router}, Resources: netbird.IDs{f.resource}, Policies: netbird.IDs{f.policy},
	}})
	wantEqual(t, must(c.Routers(ctx)), []netbird.Router{{ID: f.router, RouterSettings: routerFor(f.group)}})
	wantEqual(t, must(c.Resources(ctx)), []netbird.Resource{{ID: f.resource, Type: "host", ResourceSettings: resourceNamed("web", f.group)}})
	wantEqual(t, must(c.Zones(ctx)), []netbird.Zone{{
		ID: f.zone, ZoneSettings: zoneAt("example.internal", f.group), Records: []netbird.Record{{ID: f.record, RecordSettings: webRecord}},
	}})
	wantEqual(t, withID(must(c.Policies(ctx)), f.policy).PolicySettings, policyWith(toResource(f.group, f.resource)))

	must(0, server.SetConnected(ctx, f.peer, true))
	if peer := withID(must(c.Peers(ctx)), f.peer); peer.Hostname != "laptop" || !peer.Connected || !slices.Contains(peer.Groups, f.group) {
		t.Errorf("got %+v", peer)
	}
}

func TestRenamingAGroupKeepsItsMembers(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	must(c.RenameGroup(ctx, f.group, "engineers"))
	wantEqual(t, must(server.Groups().Get(ctx, f.group)), netbirdserver.Group{
		ID: f.group, Name: "engineers", Issued: "api",
		Peers: netbirdserver.IDs{f.peer}, Resources: []netbirdserver.ResourceRef{{ID: f.resource, Type: "host"}},
	})
}

func TestANewKeyIsReusableAndItsSecretIsKeptApart(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx := t.Context()
	key, secret, err := c.CreateSetupKey(ctx, netbird.SetupKeyRequest{Name: "ci", ExpiresIn: 3600, UsageLimit: 2, Ephemeral: true})
	must(key, err)

	wantEqual(t, key.Masked, withID(must(c.SetupKeys(ctx)), key.ID).Masked)
	if left := time.Until(key.Expires); !key.Ephemeral || left < 50*time.Minute || left > time.Hour {
		t.Errorf("got %+v", key)
	}
	if !key.Matches(secret) || key.Matches([]byte("other")) || (netbird.SetupKey{Masked: "****"}).Matches(secret) {
		t.Error("Matches does not go by the visible characters")
	}
	must(server.Enroll(ctx, string(secret), "first"))
	must(server.Enroll(ctx, string(secret), "second"))
	wantEqual(t, withID(must(c.SetupKeys(ctx)), key.ID).State, netbird.KeyOverused)
}
