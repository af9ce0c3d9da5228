package netbirdsim

// routerSettings are stored as sent: neither the ids nor the metric are checked.
type routerSettings struct {
	Peer       string   `json:"peer"`
	PeerGroups []string `json:"peer_groups"`
	Metric     int      `json:"metric"`
	Masquerade bool     `json:"masquerade"`
	Enabled    bool     `json:"enabled"`
}

func (s routerSettings) check() *refusal {
	switch {
	case s.Peer != "" && len(s.PeerGroups) > 0:
		return badRequest("peer and peer_groups cannot be set at the same time")
	case s.Peer == "" && len(s.PeerGroups) == 0:
		return badRequest("either peer or peer_groups must be provided")
	}
	return nil
}

// members are the ids of the router's peer or groups.
func (s routerSettings) members() []string {
	if s.Peer != "" {
		return []string{s.Peer}
	}
	return s.PeerGroups
}

type router struct {
	routerSettings
	ID string `json:"id"`

	network *network
}

// countRoutingPeers counts offline and deleted peers too.
func (a *account) countRoutingPeers(r *router) int {
	if r.Peer != "" {
		return 1
	}
	count := 0
	for _, summary := range a.groupSummaries(r.PeerGroups) {
		count += summary.PeersCount
	}
	return count
}

func (a *account) loadRouter(id string) (*router, *refusal) {
	r, refused := a.routers.find("network router", id)
	if refused != nil {
		return nil, refused.failedTo("get network router")
	}
	return r, nil
}

func (r *router) checkNetwork(n *network) *refusal {
	if r.network != n {
		return badRequest("router %s is not part of the network %s", r.ID, n.id)
	}
	return nil
}

func (a *account) listAllRouters(*call) ([]*router, *refusal) { return a.routers.rows(), nil }

func (a *account) listRouters(c *call) ([]*router, *refusal) {
	if n, found := a.networks.get(c.PathValue("network")); found {
		return n.routers.rows(), nil
	}
	return []*router{}, nil
}

func (a *account) getRouter(c *call) (*router, *refusal) {
	r, refused := a.loadRouter(c.id())
	if refused == nil && r.network.id != c.PathValue("network") {
		return nil, internalError()
	}
	return r, refused
}

func (a *account) createRouter(c *call, settings routerSettings) (*router, *refusal) {
	if refused := settings.check(); refused != nil {
		return nil, refused
	}
	n, refused := a.loadNetwork(c.PathValue("network"))
	if refused != nil {
		return nil, refused
	}
	settings.Enabled = true // only an update can disable a router
	r := &router{routerSettings: settings, ID: newID(), network: n}
	a.routers.put(r.ID, r)
	n.routers.put(r.ID, r)
	a.routersByMember.add(r.ID, r.members()...)
	return r, nil
}

func (a *account) updateRouter(c *call, settings routerSettings) (*router, *refusal) {
	if refused := settings.check(); refused != nil {
		return nil, refused
	}
	n, refused := a.loadNetwork(c.PathValue("network"))
	if refused != nil {
		return nil, refused
	}
	r, refused := a.loadRouter(c.id())
	if refused != nil {
		return nil, refused
	}
	if refused := r.checkNetwork(n); refused != nil {
		return nil, refused
	}
	a.routersByMember.remove(r.ID, r.members()...)
	r.routerSettings = settings
	a.routersByMember.add(r.ID, r.members()...)
	return r, nil
}

func (a *account) deleteRouter(c *call) (deleted, *refusal) {
	r, refused := a.loadRouter(c.id())
	if refused != nil {
		return deleted{}, refused
	}
	n, refused := a.loadNetwork(c.PathValue("network"))
	if refused == nil {
		refused = r.checkNetwork(n)
	}
	if refused != nil {
		return deleted{}, refused.failedTo("delete network router")
	}
	a.removeRouter(r)
	return deleted{}, nil
}

func (a *account) removeRouter(r *router) {
	a.routers.remove(r.ID)
	r.network.routers.remove(r.ID)
	a.routersByMember.remove(r.ID, r.members()...)
}
