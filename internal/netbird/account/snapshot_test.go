package account_test

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// listing is a server that only lists. The one in simulate would have the race detector's build compile Kubernetes.
type listing struct {
	account.Server
	contents account.Contents
}

func (l listing) List(_ context.Context, _ account.Collection, into *account.Contents) error {
	*into = l.contents
	return nil
}

func viewOf(contents account.Contents, listed ...account.Collection) *account.Account {
	view := account.New(listing{contents: contents}, account.Options{})
	for _, collection := range listed {
		must(0, view.Open(nil).Refresh(context.Background(), collection, time.Time{}))
	}
	return view
}

func TestASnapshotShowsStaleRowsAndSaysSo(t *testing.T) {
	groups := []account.Collection{account.Groups}
	for _, test := range []struct {
		name           string
		stale, unread  []account.Collection
		known, current bool
	}{
		{name: "current", known: true, current: true},
		{name: "stale", stale: groups, known: true},
		{name: "unread", unread: groups},
	} {
		listed := slices.DeleteFunc(slices.Clone(account.Collections), func(each account.Collection) bool { return slices.Contains(test.unread, each) })
		whole := viewOf(account.Contents{Groups: []netbird.Group{{ID: "g1"}}}, listed...)
		whole.Open(nil).Invalidate(test.stale...)
		view := whole.Snapshot()
		if view.Policies(); !view.IsComplete() {
			t.Errorf("%s: a collection that was not used counts", test.name)
		}
		if _, shown := view.Groups().Get("g1"); shown != test.known || view.IsComplete() != test.current {
			t.Errorf("%s: shown %t, complete %t", test.name, shown, view.IsComplete())
		}
		if known, current := view.IsKnown(account.Groups), view.IsCurrent(account.Policies, account.Groups); known != test.known || current != test.current {
			t.Errorf("%s: known %t, current %t", test.name, known, current)
		}
	}
}

func TestRequireMakesAnOlderListingStale(t *testing.T) {
	view := viewOf(account.Contents{}, account.Peers).Snapshot()
	readAt := view.ReadAt(account.Peers)
	earlier := readAt.Add(-time.Second)
	if !view.Require(account.Peers, earlier) || !view.IsComplete() {
		t.Error("a later listing is not enough")
	}
	if view.Require(account.Peers, readAt) || view.Require(account.Peers, earlier) || view.IsComplete() {
		t.Error("a listing that did not begin afterwards is enough")
	}
}

func TestABlankSnapshotIsNeverTakenForAnEmptyAccount(t *testing.T) {
	if view := account.BlankSnapshot(); view.IsKnown(account.Policies) || view.KnowsGroupsInUse() || view.IsComplete() {
		t.Error("it passes for read")
	}
}

func TestAListingThatEndsInMidPlanDoesNotChangeTheSnapshot(t *testing.T) {
	server := listing{contents: account.Contents{Zones: []netbird.Zone{{ID: "z1"}}}}
	whole, stored := account.New(server, account.Options{}), make(chan error, 1)
	whole.Open(nil).Read(func(view *account.Snapshot) {
		go func() { stored <- whole.Open(nil).Refresh(t.Context(), account.Zones, time.Time{}) }()
		for range 1000 {
			if runtime.Gosched(); len(view.Zones().All()) > 0 || len(stored) > 0 {
				t.Fatal("the zone has appeared in mid-plan")
			}
		}
	})
	if must(0, <-stored); len(whole.Snapshot().Zones().All()) != 1 {
		t.Error("the next plan does not see the zone")
	}
}
