package account_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

func TestNoPeersAreBelievedOnlyIfTheGroupsAgree(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	v.relist(t, account.Peers)
	laptop := must(v.server.SignIn(ctx, must(v.server.AddPerson(ctx, "ada@example.com")), "laptop"))
	v.relist(t, account.Peers)
	isKnown := func() (found bool) {
		v.session().Read(func(view *account.Snapshot) { _, found = view.Peers().Get(laptop.ID) })
		return found
	}

	empty := v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Path: "/api/peers"}, Fault: faultproxy.Reply(http.StatusOK, "application/json", "[]")})
	if err := v.session().Refresh(ctx, account.Peers, time.Now()); netbird.ClassOf(err) != netbird.Unavailable || !isKnown() {
		t.Errorf("after an empty listing by mistake: %v, and the laptop is known: %t", err, isKnown())
	}
	empty.Remove()

	must(0, v.server.DeletePeer(ctx, laptop.ID))
	var listed account.Contents
	if err := v.rest.List(ctx, account.Peers, &listed); err != nil || len(listed.Peers) > 0 {
		t.Errorf("after the last peer has gone: %v, %v", listed.Peers, err)
	}
}

func TestAWriteWithABasisIsMadeOnlyIfThatStillHolds(t *testing.T) {
	for name, c := range map[string]struct {
		edited, unreadable, revokes bool
		want                        netbird.Class
	}{
		"unchanged":                           {},
		"edited since":                        {edited: true, want: netbird.Conflict},
		"a grant that cannot be checked":      {unreadable: true, want: netbird.Unavailable},
		"a revocation that cannot be checked": {unreadable: true, revokes: true},
	} {
		t.Run(name, func(t *testing.T) {
			v, ctx := newViewed(t), t.Context()
			must(0, v.server.SetProxy(ctx, netbirdserver.Proxy{Address: "proxy.example.test", Connected: true}))
			network := must(saveNetwork(t, v.session(), "", "prod"))
			resource := must(v.server.Resources(network.ID).Create(ctx, netbirdserver.Resource{Name: "web", Address: "10.0.0.1", Enabled: true}))
			save := func(change account.Change) (account.ProxyService, error) {
				outcome, err := v.rest.Write(ctx, change)
				saved, _ := outcome.Row.(account.ProxyService)
				return saved, err
			}
			listed := must(save(account.Save(account.ProxyService{}, account.ProxyService{Settings: netbird.ProxyServiceSettings{
				Name: "web", Domain: "web.proxy.example.test", Enabled: c.revokes,
				Targets: []netbird.ProxyTarget{{ID: resource.ID, Type: "host", Protocol: "http", Port: 80, Enabled: true}},
			}})))
			want := listed
			if c.edited {
				want.Settings.Name = "edited"
				must(save(account.Save(listed, want)))
			}
			if c.unreadable {
				v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Reads: true}, Fault: faultproxy.Status(http.StatusInternalServerError)})
			}
			v.proxy.ResetRequests()

			want.Settings.Name, want.Settings.Enabled = "web", !c.revokes
			change := account.Save(listed, want)
			change.Basis = listed
			_, err := save(change)
			if sent := len(v.proxy.Requests().Writes()) > 0; netbird.ClassOf(err) != c.want || sent != (err == nil) {
				t.Errorf("got %v, and it was sent: %t", err, sent)
			}
		})
	}
}
