package netbird

import "context"

const (
	networksRoute  = "/networks"
	routersRoute   = "/networks/{id}/routers"
	resourcesRoute = "/networks/{id}/resources"

	allResourcesRoute = "/networks/resources"
)

type NetworkSettings struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Network is a network with the ids of its children, which do not name their network themselves.
type Network struct {
	ID string `json:"id"`
	NetworkSettings
	Routers   IDs `json:"routers"`
	Resources IDs `json:"resources"`
	// Policies are those that reach one of its resources.
	Policies IDs `json:"policies"`
}

func (n Network) Identity() string { return n.ID }

type RouterSettings struct {
	Peer       string `json:"peer,omitempty"`
	PeerGroups IDs    `json:"peer_groups"`
	Metric     int    `json:"metric"`
	Masquerade bool   `json:"masquerade"`
	Enabled    bool   `json:"enabled"`
}

// Router is an entry that makes a peer, or the peers of some groups, route a network.
type Router struct {
	ID string `json:"id"`
	RouterSettings
}

func (r Router) Identity() string { return r.ID }

type ResourceSettings struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Address     string `json:"address"`
	Enabled     bool   `json:"enabled"`
	Groups      IDs    `json:"groups"`
}

type Resource struct {
	ID string `json:"id"`
	// Type is host, subnet or domain, as NetBird derives it from the address.
	Type string `json:"type"`
	ResourceSettings
}

func (r Resource) Identity() string { return r.ID }

type ResourceReference struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

func (c *Client) Networks(ctx context.Context) ([]Network, error) {
	return list[Network](ctx, c, networksRoute)
}

// SaveNetwork replaces the network with the given id, or creates one if it is empty.
func (c *Client) SaveNetwork(ctx context.Context, id string, settings NetworkSettings) (Network, error) {
	return save[Network](ctx, c, settings, id, networksRoute)
}

// DeleteNetwork deletes a network with all its routers and resources.
func (c *Client) DeleteNetwork(ctx context.Context, id string) error {
	return c.remove(ctx, networksRoute, id)
}

func (c *Client) Routers(ctx context.Context) ([]Router, error) {
	return list[Router](ctx, c, "/networks/routers")
}

// SaveRouter replaces the entry with the given id, or creates one if it is empty.
func (c *Client) SaveRouter(ctx context.Context, networkID, id string, settings RouterSettings) (Router, error) {
	return save[Router](ctx, c, settings, id, routersRoute, networkID)
}

func (c *Client) DeleteRouter(ctx context.Context, networkID, id string) error {
	return c.remove(ctx, routersRoute, networkID, id)
}

func (c *Client) Resources(ctx context.Context) ([]Resource, error) {
	return list[Resource](ctx, c, allResourcesRoute)
}

// SaveResource replaces the resource with the given id and moves it to the network, or creates one if the id is empty.
func (c *Client) SaveResource(ctx context.Context, networkID, id string, settings ResourceSettings) (Resource, error) {
	return save[Resource](ctx, c, settings, id, resourcesRoute, networkID)
}

// DeleteResource deletes a resource. Policies that name it stay.
func (c *Client) DeleteResource(ctx context.Context, networkID, id string) error {
	return c.remove(ctx, resourcesRoute, networkID, id)
}
