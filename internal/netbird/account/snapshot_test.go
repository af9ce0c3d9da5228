package account_test

import (
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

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
		view := account.Contents{Groups: []netbird.Group{{ID: "g1"}}, ReadAt: time.Now(), Stale: test.stale, Unread: test.unread}.Snapshot(account.Options{})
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
	readAt := time.Now()
	view := account.Contents{ReadAt: readAt}.Snapshot(account.Options{})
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
