package netbirdsim

import (
	"net/http"
	"slices"
)

const (
	allGroupName = "All"
	issuedByAPI  = "api"
)

// group may hold the ids of peers and resources that do not exist.
type group struct {
	id        string
	name      string
	peerIDs   table[string]
	resources table[resourceRef]
}

type resourceRef struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

type groupRequest struct {
	Name      string        `json:"name"`
	Peers     []string      `json:"peers"`
	Resources []resourceRef `json:"resources"`
}

// groupSummary is how other objects embed a group.
type groupSummary struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	PeersCount     int    `json:"peers_count"`
	ResourcesCount int    `json:"resources_count"`
}

type groupView struct {
	groupSummary
	Issued    string        `json:"issued"`
	Peers     []peerSummary `json:"peers"`
	Resources []resourceRef `json:"resources"`
}

type peerSummary struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// groupSummaries counts unknown peer ids, which the group's own view hides.
func (a *account) groupSummaries(ids []string) []groupSummary {
	var summaries []groupSummary
	for _, id := range ids {
		if g, found := a.groups.get(id); found {
			summaries = append(summaries, groupSummary{g.id, g.name, g.peerIDs.len(), g.resources.len()})
		}
	}
	return summaries
}

func (a *account) viewGroup(g *group) *groupView {
	var peers []peerSummary
	for id := range g.peerIDs.all() {
		if p, found := a.peers.get(id); found {
			peers = append(peers, peerSummary{ID: p.id, Name: p.name})
		}
	}
	return &groupView{
		groupSummary: groupSummary{g.id, g.name, len(peers), g.resources.len()},
		Issued:       issuedByAPI,
		Peers:        peers,
		Resources:    nullIfEmpty(g.resources.rows()),
	}
}

// listGroups answers ?name= with one group even if several have the name: that with most peers.
func (a *account) listGroups(c *call) ([]*groupView, *refusal) {
	name := c.URL.Query().Get("name")
	if name == "" {
		return views(&a.groups, a.viewGroup), nil
	}
	namesakes := a.groupSummaries(a.groupsByName.ids(name))
	if len(namesakes) == 0 {
		return nil, notFound("group", name)
	}
	largest := slices.MaxFunc(namesakes, func(x, y groupSummary) int { return x.PeersCount - y.PeersCount })
	g, _ := a.groups.get(largest.ID)
	return []*groupView{a.viewGroup(g)}, nil
}

func (a *account) getGroup(c *call) (*groupView, *refusal) {
	g, refused := a.groups.find("group", c.id())
	if refused != nil {
		return nil, refused
	}
	return a.viewGroup(g), nil
}

func (a *account) createGroup(_ *call, request groupRequest) (*groupView, *refusal) {
	if request.Name == "" {
		return nil, invalid("group name shouldn't be empty")
	}
	if a.groupsByName.has(request.Name) {
		return nil, refuse(http.StatusConflict, "group with name %s already exists", request.Name)
	}
	return a.viewGroup(a.addGroup(request)), nil
}

// updateGroup does not check that the new name is free, and drops the members that are left out.
func (a *account) updateGroup(c *call, request groupRequest) (*groupView, *refusal) {
	g, refused := a.groups.find("group", c.id())
	switch {
	case refused != nil:
		return nil, refused
	case g == a.allGroup:
		return nil, invalid("updating group ALL is not allowed")
	case request.Name == "":
		return nil, invalid("group name shouldn't be empty")
	}
	a.clearGroup(g)
	a.fillGroup(g, request)
	return a.viewGroup(g), nil
}

func (a *account) deleteGroup(c *call) (deleted, *refusal) {
	g, found := a.groups.get(c.id())
	switch {
	case !found:
		return deleted{}, badRequest("group: %s not found", c.id())
	case g.name == allGroupName:
		return deleted{}, badRequest("deleting group ALL is not allowed")
	}
	if kind, name := a.groupUser(g); kind != "" {
		return deleted{}, badRequest("group has been linked to %s: %s", kind, name)
	}
	a.clearGroup(g)
	a.groups.remove(g.id)
	return deleted{}, nil
}

// groupUser names one object that prevents the group's deletion. Peers and zones do not.
func (a *account) groupUser(g *group) (kind, name string) {
	for ref := range g.resources.all() {
		return "network resource", ref.ID
	}
	for servers := range a.nameserverGroups.all() {
		if slices.Contains(servers.Groups, g.id) {
			return "name server groups", servers.Name
		}
	}
	if policies := a.policiesNaming(g.id); len(policies) > 0 {
		return "policy", policies[0].Name
	}
	if ids := a.setupKeysByGroup.ids(g.id); len(ids) > 0 {
		key, _ := a.setupKeys.get(ids[0])
		return "setup key", key.Name
	}
	if ids := a.routersByMember.ids(g.id); len(ids) > 0 {
		return "network router", ids[0]
	}
	for service := range a.proxyServices.all() {
		if service.namesGroup(g.id) {
			return "reverse proxy service", service.Domain
		}
	}
	return "", ""
}

// missingGroup returns the first of ids that names no group.
func (a *account) missingGroup(ids []string) (id string, missing bool) {
	for _, id := range ids {
		if !a.groups.has(id) {
			return id, true
		}
	}
	return "", false
}

func (a *account) addGroup(request groupRequest) *group {
	g := &group{id: newID()}
	a.groups.put(g.id, g)
	a.fillGroup(g, request)
	return g
}

func (a *account) fillGroup(g *group, request groupRequest) {
	g.name = request.Name
	a.groupsByName.add(g.id, g.name)
	for _, id := range request.Peers {
		a.addPeerToGroup(g.id, id)
	}
	for _, ref := range request.Resources {
		a.addResourceToGroup(g.id, ref)
	}
}

func (a *account) clearGroup(g *group) {
	a.groupsByName.remove(g.id, g.name)
	for id := range g.peerIDs.all() {
		a.removePeerFromGroup(g.id, id)
	}
	for ref := range g.resources.all() {
		a.removeResourceFromGroup(g.id, ref.ID)
	}
}

func (a *account) addPeerToGroup(groupID, peerID string) {
	g, _ := a.groups.get(groupID)
	g.peerIDs.put(peerID, peerID)
	a.groupsByPeer.add(groupID, peerID)
}

func (a *account) removePeerFromGroup(groupID, peerID string) {
	g, _ := a.groups.get(groupID)
	g.peerIDs.remove(peerID)
	a.groupsByPeer.remove(groupID, peerID)
}

// addResourceToGroup leaves a member as it is, so its recorded type can go stale.
func (a *account) addResourceToGroup(groupID string, ref resourceRef) {
	if g, _ := a.groups.get(groupID); !g.resources.has(ref.ID) {
		g.resources.put(ref.ID, ref)
		a.groupsByResource.add(groupID, ref.ID)
	}
}

func (a *account) removeResourceFromGroup(groupID, resourceID string) {
	g, _ := a.groups.get(groupID)
	g.resources.remove(resourceID)
	a.groupsByResource.remove(groupID, resourceID)
}
