package account_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/wake"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// must ends the test binary if a step that only prepares a test fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// viewed is a view of a test server's account, without a poller.
type viewed struct {
	*account.Account
	hub    *wake.Hub
	rest   account.Server
	server *netbirdserver.Server
	proxy  *faultproxy.Proxy
}

func newViewed(t *testing.T) viewed {
	v := viewed{hub: wake.NewHub(), server: must(netbirdserver.Start(t.Context(), netbirdserver.Options{}))}
	t.Cleanup(v.server.Stop)
	v.proxy = must(faultproxy.Start(v.server.URL, faultproxy.Options{}))
	t.Cleanup(v.proxy.Close)
	client := must(netbird.New(netbird.Options{URL: v.proxy.URL, Token: must(netbird.NewToken(v.server.Token))}))
	v.rest = account.REST(client)
	v.Account = account.New(v.rest, account.Options{ClusterName: "eu-1", Installation: "ours", SyncInterval: time.Minute, Hub: v.hub})
	return v
}

func (v viewed) session() *account.Session { return v.Open(nil) }

// watching opens a session whose wake-ups are appended to causes.
func (v viewed) watching(causes *[]wake.Cause) *account.Session {
	return v.Open(v.hub.NewWatcher(func(cause wake.Cause) { *causes = append(*causes, cause) }))
}

func (v viewed) relist(t *testing.T, collections ...account.Collection) {
	for _, collection := range collections {
		must(0, v.session().Refresh(t.Context(), collection, time.Now()))
	}
}

func (v viewed) networkNames(t *testing.T) (names []string) {
	for _, network := range read(t, v.session(), account.Networks).Networks().Find(account.OwnedBy(prodRouter)) {
		names = append(names, network.Name)
	}
	slices.Sort(names)
	return names
}

func markedNetwork(name string) netbird.NetworkSettings {
	return netbird.NetworkSettings{Name: name, Description: account.Marker{Owner: prodRouter, Installation: "ours"}.String()}
}

// read returns a snapshot that may be kept, since nothing polls in these tests.
func read(t *testing.T, s *account.Session, collections ...account.Collection) (view *account.Snapshot) {
	for _, collection := range collections {
		must(0, s.Refresh(t.Context(), collection, time.Time{}))
	}
	s.Read(func(snapshot *account.Snapshot) { view = snapshot })
	return view
}

func saveNetwork(t *testing.T, s *account.Session, id, name string) (account.Network, error) {
	outcome, err := s.Apply(t.Context(), account.Save(account.Network{ID: id}, account.Network{ID: id, NetworkSettings: markedNetwork(name)}))
	network, _ := outcome.Row.(account.Network)
	return network, err
}

func wantList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAnOlderListingNeverOverwritesANewerWrite(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	s := v.session()
	renamed, deleted := must(saveNetwork(t, s, "", "old")), must(saveNetwork(t, s, "", "deleted"))

	// The server has answered the listing, but the writes finish before the answer arrives.
	written := make(chan error, 1)
	v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Reads: true}, Once: true, After: func(faultproxy.Request) {
		_, createErr := saveNetwork(t, s, "", "created")
		_, renameErr := saveNetwork(t, s, renamed.ID, "renamed")
		written <- errors.Join(createErr, renameErr, errorOf(s.Apply(ctx, account.Delete(deleted))))
	}})
	v.relist(t, account.Networks)
	must(0, <-written)
	wantList(t, "after the older listing", v.networkNames(t), "created", "renamed")

	must(0, v.server.Networks().Delete(ctx, renamed.ID))
	v.relist(t, account.Networks)
	wantList(t, "after a newer listing", v.networkNames(t), "created")
}

func TestAnUnknownOutcomeHaltsThePassAndIsReadBack(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	wantList(t, "at first", v.networkNames(t))
	v.proxy.Add(faultproxy.Rule{Once: true, Fault: faultproxy.DropReply()})

	s := v.session()
	for range 2 {
		if _, err := saveNetwork(t, s, "", "prod"); netbird.ClassOf(err) != netbird.Unavailable {
			t.Fatalf("got %v", err)
		}
	}
	if err := s.Refresh(ctx, account.Networks, time.Time{}); err == nil {
		t.Error("the halted pass can still read")
	}
	wantList(t, "in the next pass", v.networkNames(t), "prod")
}

func TestOneServerErrorLetsThePassGoOnButASecondHaltsIt(t *testing.T) {
	v := newViewed(t)
	v.proxy.Add(faultproxy.Rule{Fault: faultproxy.Status(500)})
	s := v.session()
	for range 5 {
		if err := errorOf(s.Apply(t.Context(), account.Delete(account.Network{ID: "n1"}))); netbird.ClassOf(err) != netbird.Unavailable {
			t.Fatalf("got %v", err)
		}
	}
	if writes := v.proxy.Requests().Writes(); len(writes) != 2 {
		t.Errorf("sent %v", writes)
	}
}

func TestARefusalRereadsWhatItShowsToBeOutOfDate(t *testing.T) {
	for _, test := range []struct {
		status  int
		message string
		reread  []string
	}{
		{422, "invalid name", nil},
		{403, "permission denied", nil},
		{404, "network: n1 not found", []string{"/api/networks"}},
		{409, "it already exists", []string{"/api/networks"}},
		{404, "group: g1 not found", []string{"/api/groups", "/api/networks"}},
	} {
		v := newViewed(t)
		v.relist(t, account.Groups, account.Networks)
		v.proxy.ResetRequests()
		refusal := faultproxy.Reply(test.status, "application/json", fmt.Sprintf(`{"message":%q,"code":%d}`, test.message, test.status))
		v.proxy.Add(faultproxy.Rule{Once: true, Fault: refusal})

		s := v.session()
		if _, err := saveNetwork(t, s, "n1", "prod"); err == nil {
			t.Fatalf("%q was taken for success", test.message)
		}
		read(t, s, account.Groups, account.Networks)
		var reread []string
		for _, request := range v.proxy.Requests().Reads() {
			reread = append(reread, request.Path)
		}
		wantList(t, test.message, reread, test.reread...)
	}
}

func TestADeletionSucceedsOnlyOnNetBirdsOwnWord(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	network := must(saveNetwork(t, v.session(), "", "prod"))
	deadToken := faultproxy.Reply(404, "application/json", `{"message":"invalid token: pat: abc not found","code":404}`)
	for _, fault := range []faultproxy.Fault{deadToken, faultproxy.HTMLPage(404), faultproxy.HTMLPage(200)} {
		v.proxy.Add(faultproxy.Rule{Once: true, Fault: fault})
		if err := errorOf(v.session().Apply(ctx, account.Delete(network))); err == nil {
			t.Error("the network passed for deleted")
		}
		wantList(t, "after a failed deletion", v.networkNames(t), "prod")
	}
	must(0, v.server.Networks().Delete(ctx, network.ID))
	if err := errorOf(v.session().Apply(ctx, account.Delete(network))); err != nil {
		t.Error(err)
	}
	wantList(t, "after NetBird said that it is gone", v.networkNames(t))
}

func TestOnlyTheReadersOfAChangedRowAreWoken(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	devs := must(v.server.Groups().Create(ctx, netbirdserver.Group{Name: "devs"}))
	var byID, byOldName, byNewName, byOtherName []wake.Cause
	read(t, v.watching(&byID), account.Groups).Groups().Get(devs.ID)
	read(t, v.watching(&byOldName), account.Groups).Groups().Find(account.Named("devs"))
	read(t, v.watching(&byNewName), account.Groups).Groups().Find(account.Named("engineers"))
	read(t, v.watching(&byOtherName), account.Groups).Groups().Find(account.Named(netbird.AllGroup))

	v.relist(t, account.Groups)
	must(v.server.Groups().Update(ctx, devs.ID, netbirdserver.Group{Name: "engineers"}))
	v.relist(t, account.Groups, account.Groups)

	wantList(t, "by id", byID, wake.Urgent)
	wantList(t, "by the old name", byOldName, wake.Urgent)
	wantList(t, "by the new name", byNewName, wake.Urgent)
	wantList(t, "by another name", byOtherName)
}

func TestAWriteIsReportedAndWakesOnlyOthers(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	var reader []wake.Cause
	read(t, v.watching(&reader), account.Groups).Groups().Find(account.OwnedBy(prodRouter))
	author := v.Open(v.hub.NewWatcher(func(wake.Cause) { t.Error("the author was woken") }))
	read(t, author, account.Groups).Groups().Find(account.OwnedBy(prodRouter))

	created := must(author.Apply(ctx, account.Change{After: account.GroupNamed(account.Marker{Owner: prodRouter}.After("routers"))}))
	deleted, id := must(author.Apply(ctx, account.Delete(created.Row))), created.Row.Identity()
	wantList(t, "the reader", reader, wake.Routine, wake.Routine)
	wantList(t, "the reports", []string{created.Write.String(), deleted.Write.String()}, `Created group "routers" (`+id+`)`, `Deleted group "routers" (`+id+`)`)
}

// If a reply and a listing gave different rows, each write would pass for someone else's edit at the next poll.
func TestListingOurOwnWritesWakesNobody(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	all := append([]account.Collection{account.Routers}, account.MarkedCollections...)
	v.relist(t, all...)
	var woken []wake.Cause
	s := v.watching(&woken)

	groups := netbird.IDs{create(t, s, "", account.GroupNamed("ops")).ID, create(t, s, "", account.GroupNamed("devs")).ID}
	must(s.Apply(ctx, account.Change{After: account.NewSetupKey{SetupKeyRequest: netbird.SetupKeyRequest{Name: "key", ExpiresIn: 3600, AutoGroups: groups}}}))
	network := must(saveNetwork(t, s, "", "prod"))
	create(t, s, network.ID, account.Router{Router: netbird.Router{RouterSettings: netbird.RouterSettings{PeerGroups: groups[:1], Metric: 1, Enabled: true}}})
	create(t, s, network.ID, account.Resource{}.With(netbird.ResourceSettings{Name: "web", Address: "10.0.0.1/32", Groups: groups[:1]}))
	zone := create(t, s, "", account.Zone{}.With(netbird.ZoneSettings{Name: "z", Domain: "example.internal", DistributionGroups: groups}))
	create(t, s, "", account.Record{ZoneID: zone.ID, Record: netbird.Record{RecordSettings: netbird.RecordSettings{Name: "a.example.internal", Type: "A", Content: "10.0.0.1"}}})
	create(t, s, "", account.Policy{}.With(netbird.PolicySettings{Name: "p", Rules: []netbird.Rule{{
		Name: "r", Action: netbird.ActionAccept, Protocol: netbird.ProtocolAll, Sources: groups[1:], Destinations: groups[1:],
	}}}))
	create(t, s, "", account.NameserverGroup{}.With(netbird.NameserverSettings{
		Name: "n", Groups: groups, Domains: []string{"corp.example"}, Servers: []netbird.Nameserver{{IP: "192.0.2.53", Type: netbird.NameserverUDP, Port: 53}},
	}))
	must(s.Apply(ctx, account.Change{After: account.ProxyTokenNamed("token")}))

	for _, collection := range all {
		woken = nil
		v.relist(t, collection)
		wantList(t, string(collection), woken)
	}
}

func TestAResourceIsFoundInItsNetworkBeforeAndAfterAListing(t *testing.T) {
	v := newViewed(t)
	s := v.session()
	from, to := must(saveNetwork(t, s, "", "from")), must(saveNetwork(t, s, "", "to"))
	children := read(t, s, account.Networks).Children()
	settings := netbird.ResourceSettings{Name: "web", Address: "10.0.0.1/32"}
	resource := create(t, s, from.ID, account.Resource{}.With(settings))
	must(s.Apply(t.Context(), account.Change{Before: resource, After: resource, NetworkID: from.ID, MoveTo: to.ID}))
	for range 2 {
		wantList(t, "the old network", children.Find(account.Inside(from.ID)))
		wantList(t, "the new network", children.Find(account.Inside(to.ID)), account.Child{ID: resource.ID, NetworkID: to.ID})
		v.relist(t, account.Networks)
	}
}

func TestMarkersTellOursFromAnotherInstallationsAndAnotherClusters(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	for name, description := range map[string]string{
		"ours":     markedNetwork("").Description,
		"twin's":   account.Marker{Owner: prodRouter, Installation: "theirs"}.String(),
		"other's":  account.Marker{Owner: account.NewOwner("eu-2", "NetworkRouter", "vpn", "prod"), Installation: "theirs"}.String(),
		"person's": "made by hand",
	} {
		must(v.server.Networks().Create(ctx, netbirdserver.Network{Name: name, Description: description}))
	}
	wantList(t, "by owner", v.networkNames(t), "ours", "twin's")
	if twins := read(t, v.session(), account.Networks).Networks().Find(account.OfOtherInstallation()); len(twins) != 1 || twins[0].Name != "twin's" {
		t.Errorf("the twins are %v", twins)
	}
	if marked := v.Marked(); len(marked) != 2 || marked[0].Owner != prodRouter || marked[0].Collection != account.Networks {
		t.Errorf("the marked objects are %v", marked)
	}
}

func TestAnEmptyListingOfThePeersCountsOnlyIfTheGroupsAgree(t *testing.T) {
	for groups, believed := range map[string]bool{`[{"id":"g1","name":"All","peers_count":0}]`: true, `[{"id":"g1","name":"All","peers_count":2}]`: false} {
		v := newViewed(t)
		v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Path: "/api/peers"}, Fault: faultproxy.Reply(200, "application/json", `[]`)})
		v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Path: "/api/groups"}, Fault: faultproxy.Reply(200, "application/json", groups)})
		if err := v.session().Refresh(t.Context(), account.Peers, time.Time{}); (err == nil) != believed || v.Snapshot().IsKnown(account.Peers) != believed {
			t.Errorf("with the groups %s: %v", groups, err)
		}
	}
}
