package plans_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

var teamGroup = ref{v1alpha1.GroupKind, "team"}

func expectGroup(id string, holding v1alpha1.Holding) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		status := get[*v1alpha1.Group](f, teamGroup.name).Status
		expect(f, "groupID", status.GroupID, id)
		expect(f, "ownership", status.Ownership, holding)
	}
}

func withPeers(groups ...string) func(*fixture) {
	return func(f *fixture) {
		row(f.remote.Groups, "group-1").HasPeers = true
		f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: "member", Groups: groups})
	}
}

func TestANewGroup(t *testing.T) {
	statusIs := func(status v1alpha1.GroupStatus) func(*fixture) {
		return func(f *fixture) { get[*v1alpha1.Group](f, teamGroup.name).Status = status }
	}
	runCases(t, teamGroup, nothing, []planCase{
		{name: "is created", spec: "name: team", writes: []string{"create group (team)"}, then: expectGroup("group-1", v1alpha1.Owned)},
		{name: "is not created by a listing older than its spec", spec: "name: team", when: func(f *fixture) { f.listingAge = time.Hour }},
		{name: "borrows what it finds", spec: "name: ops", then: expectGroup(idOf("ops"), v1alpha1.Borrowed)},
		{name: "with Own, takes what it finds", spec: "name: ops, ownership: Own", then: expectGroup(idOf("ops"), v1alpha1.Owned)},
		{name: "never owns All", spec: "name: All, ownership: Own", then: expectGroup(idOf("All"), v1alpha1.Borrowed)},
		{name: "with Borrow, waits", spec: "name: team, ownership: Borrow", problems: []string{"GroupNotFound: Borrow"}},
		{name: "owns what it was creating before a crash", spec: "name: ops", when: statusIs(v1alpha1.GroupStatus{Creating: "ops"}), then: expectGroup(idOf("ops"), v1alpha1.Owned)},
		{name: "takes over by an id in status", spec: "name: ops", when: statusIs(v1alpha1.GroupStatus{GroupID: idOf("ops")}), then: expectGroup(idOf("ops"), v1alpha1.Owned)},
		{
			name: "does not take another Group's", problems: []string{"stalled OwnedByAnother: other/team"},
			when: all(settled(ref{teamGroup.kind, "other/team"}, "name: team"), declaring(teamGroup, "name: team, ownership: Own")),
		},
		{name: "needs the member permission", spec: "name: team", when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "shop-*"), problems: []string{"stalled NotPermitted"}},
		{
			name: "cannot pose as the group of another namespace's router", problems: []string{"stalled NotPermitted: other/edge"},
			spec: fmt.Sprintf("name: %q", markerOf(clusterName, ref{prodRouter.kind, "other/edge"}, "peers").After("networkrouter-edge")),
		},
		{name: "does nothing while suspended", spec: "name: team, suspend: true"},
	})
}

func TestAnExistingGroup(t *testing.T) {
	successor := ref{teamGroup.kind, "successor"}
	// NetBird names the resource whose id is in the group.
	refuseFor := func(resourceID string) func(*fixture) {
		return func(f *fixture) {
			f.refuse = func(change account.Change) error {
				if change.After == nil {
					return &netbird.Error{Class: netbird.InUse, Message: "NetBird said: group has been linked to network resource: " + resourceID}
				}
				return errors.New("refused too, which ends the pass")
			}
		}
	}
	runCases(t, teamGroup, settled(teamGroup, "name: team"), []planCase{
		{name: "writes nothing at rest", then: expectGroup("group-1", v1alpha1.Owned)},
		{name: "is renamed", spec: "name: crew", writes: []string{"update group-1 (crew) after listing groups"}},
		{name: "gets its name back", when: func(f *fixture) { row(f.remote.Groups, "group-1").Name = "x" }, writes: []string{"update group-1 (team) after listing groups"}},
		{name: "is not given a name that is taken", spec: "name: ops", problems: []string{"stalled NameConflict: id-ops"}},
		{name: "is not renamed under another namespace", spec: "name: crew", when: declaring(ref{teamGroup.kind, "other/team"}, "name: team"), problems: []string{"stalled NameConflict: other/team"}},
		{name: "cannot regain a permission by a new name", spec: "name: crew", when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "crew"), problems: []string{`stalled NotPermitted: "team"`}},
		{name: "is made again", when: func(f *fixture) { deleteRow(&f.remote.Groups, "group-1") }, writes: []string{"create group (team)"}, then: expectGroup("group-2", v1alpha1.Owned)},
		{name: "is deleted", when: deleting(teamGroup), writes: []string{"delete group-1 after listing groups"}},
		{name: "is deleted while a namespace cannot be read", when: all(deleting(teamGroup), losingSightOfOther), writes: []string{"delete group-1 after listing groups"}},
		{name: "goes if those are a router's pods", when: all(withRouter, deleting(teamGroup), withPeers("group-1", "group-2")), writes: []string{"delete group-1 after listing peers"}},
		{name: "waits while they cannot be listed", when: all(deleting(teamGroup), withPeers("group-1"), unread(account.Peers))},
		{name: "stays while it has peers", when: all(deleting(teamGroup), withPeers("group-1")), notices: []string{"Kept: it has peers"}},
		{
			name: "is found again, with its peers, by a revert", spec: "name: team", when: all(deleting(teamGroup), withPeers("group-1"), settling, declaring(teamGroup, "name: team")),
			then: expectGroup("group-1", v1alpha1.Borrowed),
		},
		{name: "is not deleted once borrowed", spec: "name: team, ownership: Borrow", when: deleting(teamGroup)},
		{
			name: "names what blocks its deletion", problems: []string{`DeletionBlocked: setup key "ci" ... zone "prod.internal"`},
			when: all(declaring(ciKey, "name: ci, autoGroups: [{name: team}]"), settled(prodZone, "domain: prod.internal, distributionGroups: [{name: team}]"), deleting(teamGroup)),
		},
		{
			name: "is handed over to a Group of the same name", when: all(declaring(successor, "name: team"), deleting(teamGroup)), problems: []string{"Deleting: shop/successor"},
			then: func(f *fixture) {
				f.pass(successor)
				expect(f, "the successor's ownership", get[*v1alpha1.Group](f, successor.name).Status.Ownership, v1alpha1.Owned)
				f.run(teamGroup, planCase{notices: []string{"Kept: shop/successor"}})
			},
		},
		{
			name: "drops a dead resource that blocked its deletion", when: all(deleting(teamGroup), refuseFor("dead")),
			writes: []string{"delete group-1 after listing groups fails", "update group-1 (team, without dead) fails"},
		},
		{name: "keeps a live one", when: all(withDB, deleting(teamGroup), refuseFor("resource-1")), writes: []string{"delete group-1 after listing groups fails"}},
	})
}
