package netbirdsim

import (
	"maps"
	"slices"
)

type networkSettings struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

type network struct {
	networkSettings
	id        string
	routers   table[*router]
	resources table[*resource]
}

type networkView struct {
	networkSettings
	ID                string   `json:"id"`
	Routers           []string `json:"routers"`
	Resources         []string `json:"resources"`
	Policies          []string `json:"policies"`
	RoutingPeersCount int      `json:"routing_peers_count"`
}

// viewNetwork is the reply to a GET or PUT. Whether an empty list is null varies by verb.
func (a *account) viewNetwork(n *network) *networkView {
	view := &networkView{networkSettings: n.networkSettings, ID: n.id, Policies: a.policiesReaching(n)}
	for r := range n.routers.all() {
		view.Routers = append(view.Routers, r.ID)
		view.RoutingPeersCount += a.countRoutingPeers(r)
	}
	for r := range n.resources.all() {
		view.Resources = append(view.Resources, r.ID)
	}
	return view
}

// policiesReaching returns the enabled policies whose destination is, or holds, one of the
// network's resources.
func (a *account) policiesReaching(n *network) []string {
	destinations := map[string]struct{}{}
	for r := range n.resources.all() {
		destinations[r.ID] = struct{}{}
		maps.Copy(destinations, a.groupsByResource[r.ID])
	}
	ids := []string{}
	for destination := range destinations {
		for _, p := range a.policiesNaming(destination) {
			if p.reaches(destination) {
				ids = append(ids, p.id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// loadNetwork is the look-up that precedes a write, which has a message of its own.
func (a *account) loadNetwork(id string) (*network, *refusal) {
	n, refused := a.networks.find("network", id)
	if refused != nil {
		return nil, refused.failedTo("get network")
	}
	return n, nil
}

func (a *account) listNetworks(*call) ([]*networkView, *refusal) {
	return views(&a.networks, func(n *network) *networkView {
		view := a.viewNetwork(n)
		view.Routers = append([]string{}, view.Routers...)
		return view
	}), nil
}

func (a *account) getNetwork(c *call) (*networkView, *refusal) {
	n, refused := a.networks.find("network", c.id())
	if refused != nil {
		return nil, refused
	}
	return a.viewNetwork(n), nil
}

func (a *account) createNetwork(_ *call, settings networkSettings) (*networkView, *refusal) {
	n := &network{networkSettings: settings, id: newID()}
	a.networks.put(n.id, n)
	view := a.viewNetwork(n)
	view.Routers, view.Resources = []string{}, []string{}
	return view, nil
}

func (a *account) updateNetwork(c *call, settings networkSettings) (*networkView, *refusal) {
	n, refused := a.loadNetwork(c.id())
	if refused != nil {
		return nil, refused
	}
	n.networkSettings = settings
	return a.viewNetwork(n), nil
}

// deleteNetwork takes routers and resources with it, but not the policies that name them.
func (a *account) deleteNetwork(c *call) (deleted, *refusal) {
	n, refused := a.loadNetwork(c.id())
	if refused != nil {
		return deleted{}, refused
	}
	for r := range n.routers.all() {
		a.removeRouter(r)
	}
	for r := range n.resources.all() {
		a.removeResource(r)
	}
	a.networks.remove(n.id)
	return deleted{}, nil
}
