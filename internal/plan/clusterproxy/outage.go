package clusterproxy

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// narrowIdentities is for a start at which the peers, the users or the groups cannot be listed. It takes from the published
// callers what the other listings show them to have lost. It adds nobody, and does not renew the hour.
func (c *proxyPlanner) narrowIdentities() error {
	published, err := identity.Decode(c.observed.Identities.Data)
	if err != nil || !slices.ContainsFunc(identityCollections, c.p.View.IsKnown) {
		return nil
	}
	n := narrowing{callerRules: c.callerRules(), view: c.p.View, peers: map[netip.Addr]account.Peer{}, groupIDs: map[string]string{}, userIDs: map[string]string{}}
	n.index()
	var callers []identity.Peer
	var changed bool
	for _, address := range slices.SortedFunc(maps.Keys(published.ByAddress), netip.Addr.Compare) {
		was, caller := *published.ByAddress[address], identity.Peer{Addresses: []netip.Addr{address}}
		caller.Identity, caller.Refusal = n.narrowed(address, was)
		callers, changed = append(callers, caller), changed || !caller.Includes(was)
	}
	if !changed {
		return nil
	}
	for _, address := range slices.SortedFunc(maps.Keys(published.Refusals), netip.Addr.Compare) {
		callers = append(callers, identity.Peer{Addresses: []netip.Addr{address}, Refusal: published.Refusals[address]})
	}
	encoded, _ := encodeWithin(callers, published.Hosts, maxIdentitiesSize)
	return c.saveIdentities(encoded, published.ListedAt)
}

// narrowing judges published callers. What a listing that is missing would say, it takes from the caller's identity.
type narrowing struct {
	callerRules
	view  *account.Snapshot
	peers map[netip.Addr]account.Peer
	// groupIDs and userIDs go by the names that are passed on.
	groupIDs, userIDs map[string]string
}

func (n narrowing) index() {
	for _, peer := range n.view.Peers().All() {
		for _, address := range addressesOf(peer) {
			n.peers[address] = peer
		}
	}
	for id, group := range n.groups {
		n.groupIDs[group.name] = id
	}
	for id, user := range n.users {
		n.userIDs[n.nameOf(user)] = id
	}
}

func (n narrowing) narrowed(address netip.Addr, was identity.Identity) (identity.Identity, identity.Refusal) {
	peer, listed := n.peers[address]
	// Without the groups' own listing, those of the peers are known if they came with the groups in use.
	knowsGroups := n.view.IsKnown(account.Groups) || listed && n.view.KnowsGroupsInUse() && !slices.ContainsFunc(peer.Groups, func(id string) bool {
		_, known := n.groups[id]
		return !known
	})
	switch {
	case !n.view.IsKnown(account.Peers):
		peer = n.peerOf(was)
	case !listed:
		return identity.Identity{}, identity.NoAccess
	}
	if !n.view.IsKnown(account.Users) && peer.UserID != "" {
		n.users[peer.UserID] = account.User{User: netbird.User{ID: peer.UserID, Email: was.User}}
	}
	// Access can be given to a peer itself, or to a machine through a group that is not passed on. Only the peers' listing tells.
	rules := n.callerRules
	if !knowsGroups || !listed && (peer.UserID == "" || n.namesPeers()) {
		rules.audience = nil
	}
	now, refusal := rules.identify(peer)
	switch {
	case !knowsGroups && (refusal == "" || refusal == identity.Machine):
		return was, ""
	case refusal != "", now.User != was.User:
		return identity.Identity{}, cmp.Or(refusal, identity.NoName)
	default:
		return identity.Identity{User: was.User, Groups: netbird.IDs(was.Groups).Common(now.Groups)}, ""
	}
}

func (n narrowing) peerOf(was identity.Identity) (peer account.Peer) {
	if id, isMachine := strings.CutPrefix(was.User, identity.MachinePrefix); isMachine {
		peer.ID = id
	} else {
		peer.UserID = cmp.Or(n.userIDs[was.User], was.User)
	}
	for _, name := range was.Groups {
		peer.Groups = append(peer.Groups, n.groupIDs[name])
	}
	return peer
}

// namesPeers says that some of the audience are no groups that a caller's identity has.
func (n narrowing) namesPeers() bool {
	for id := range n.audience {
		if n.groups[id].name == "" {
			return true
		}
	}
	return false
}

// withinPublished leaves out the callers, and the groups, that the proxy does not have yet.
func (c *proxyPlanner) withinPublished(callers []identity.Peer) (kept []identity.Peer) {
	published, _ := identity.Decode(c.observed.Identities.Data)
	for _, caller := range callers {
		caller.Addresses = slices.DeleteFunc(caller.Addresses, func(address netip.Addr) bool {
			return published.ByAddress[address] == nil || published.ByAddress[address].User != caller.User
		})
		if len(caller.Addresses) > 0 {
			caller.Groups = netbird.IDs(caller.Groups).Common(published.ByAddress[caller.Addresses[0]].Groups)
			kept = append(kept, caller)
		}
	}
	return kept
}
