package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// remote is the account, with what the operator can see of it.
type remote struct {
	account.Contents
	// Settings and Version are nil while their first request is under way.
	Settings    *netbird.AccountSettings
	Version     *netbird.ServerVersion
	TokenExpiry time.Time
	// Stale collections were listed before they began to fail, and Unread ones never.
	Stale, Unread []account.Collection
}

// idOf is the id of a group or a posture check that was made in the dashboard. What a plan makes is numbered: policy-1.
func idOf(name string) string { return "id-" + name }

func (f *fixture) nextID(noun string) string {
	f.created[noun]++
	return fmt.Sprint(noun, "-", f.created[noun])
}

func (f *fixture) addGroups(groups ...string) {
	for _, name := range groups {
		f.remote.Groups = append(f.remote.Groups, netbird.Group{ID: idOf(name), Name: name, Issued: "api"})
	}
}

// addPeer enrols a peer with the router's key.
func (f *fixture) addPeer(hostname string, connected bool) {
	groups := append(slices.Clone(get[*v1alpha1.SetupKey](f, routerChild).Status.GroupIDs), idOf("All"))
	f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: f.nextID("peer"), Hostname: hostname, Connected: connected, Ephemeral: true, Groups: groups})
}

// addRecord gives the first zone an A record of someone else's.
func (f *fixture) addRecord(name, content string) netbird.Record {
	record := netbird.Record{ID: "theirs", RecordSettings: netbird.RecordSettings{Name: name, Type: "A", Content: content, TTL: 60}}
	f.remote.Zones[0].Records = append(f.remote.Zones[0].Records, record)
	return record
}

func markerOf(cluster string, r ref, part string) account.Marker {
	return account.Marker{Owner: account.NewOwner(cluster, r.kind, r.key().Namespace, r.key().Name), Part: part}
}

// row returns the stored row, for a test to edit as someone would in the dashboard.
func row[T netbird.Identified](rows []T, id string) *T {
	return &rows[slices.IndexFunc(rows, func(row T) bool { return row.Identity() == id })]
}

// refuseWrites has NetBird refuse the changes whose description holds the text.
func (f *fixture) refuseWrites(text string) {
	f.refuse = func(change account.Change) error {
		if !strings.Contains(describeChange(change), text) {
			return nil
		}
		return &netbird.Error{Class: netbird.Rejected, Message: "refused"}
	}
}

func (f *fixture) leaveNetworks(id string) {
	for i := range f.remote.Networks {
		f.remote.Networks[i].Resources = slices.DeleteFunc(f.remote.Networks[i].Resources, func(other string) bool { return other == id })
	}
}

func deleteRow[T netbird.Identified](rows *[]T, id string) {
	*rows = slices.DeleteFunc(*rows, func(row T) bool { return row.Identity() == id })
}
