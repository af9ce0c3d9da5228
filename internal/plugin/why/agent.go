package why

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// agent returns what the router's agents have seen, which is nothing if the router may not be read.
func (r route) agent() v1alpha1.RouterAgentStatus {
	if router := r.routers[r.resource.RouterInUse()].value; router != nil && router.Status.Agent != nil {
		return *router.Status.Agent
	}
	return v1alpha1.RouterAgentStatus{}
}

// answerLinks has a link only where there is evidence: a resource that nobody has tried has none. It is not about one port, and so only a suspicion.
func (r route) answerLinks() []Link {
	warned := slices.ContainsFunc(r.resource.Status.Warnings, func(warning v1alpha1.Warning) bool { return warning.Reason == v1alpha1.ReasonNoAnswer })
	if !warned && !slices.ContainsFunc(resourceIDs(r.resource), func(id string) bool { return slices.Contains(r.agent().UnansweredResourceIDs, id) }) {
		return nil
	}
	return []Link{Answer.is(Suspect, "the latest connections to it left a routing pod, and got no answer").
		fixedBy("check that something answers on the port, and that no NetworkPolicy or firewall drops what the routing pods send")}
}

func (r route) relayNote() string {
	if !slices.ContainsFunc(r.agent().RelayedPeers, func(peer v1alpha1.RelayedPeer) bool { return peer.Address == r.asker.peer.IP }) {
		return ""
	}
	return "it reaches the router through a relay, which is slower. For a direct connection, let UDP pass between it and the routing pods"
}
