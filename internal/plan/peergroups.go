package plan

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// PeerGroupName is the name that is generated for a set's group. It ends in the owner's marker.
func PeerGroupName(set names.PeerSet, owner account.Owner) string {
	part := "peers"
	if set.App == names.EgressApp {
		part = EgressPart
	}
	return account.Marker{Owner: owner, Part: part}.After(set.App + "-" + owner.Name)
}

// EgressPart tells the group of a router's egress pods from that of its routing pods.
const EgressPart = "egress"

func PeerSetOf(marker account.Marker) names.PeerSet {
	switch {
	case marker.Kind == v1alpha1.ClusterProxyKind:
		return names.Proxy(marker.Name)
	case marker.Part == EgressPart:
		return names.Egress(marker.Name)
	default:
		return names.Router(marker.Name)
	}
}

// PeerGroupsOf returns a peer set's groups: the generated one, and those with the given ids.
func (p *Planner) PeerGroupsOf(owner account.Owner, ids ...string) []account.Group {
	groups := p.View.Groups()
	found := groups.Find(account.OwnedBy(owner))
	for _, id := range Sorted(ids) {
		if group, listed := groups.Get(id); listed && group.Marker.IsZero() {
			found = append(found, group)
		}
	}
	return found
}

// RouterGroupPrefix begins the name of every router's group, also those of NetBird's own operator.
const RouterGroupPrefix = "networkrouter-"

func GeneratedGroupName(router account.Owner) string {
	router.Kind = v1alpha1.NetworkRouterKind
	return PeerGroupName(names.Router(router.Name), router)
}
