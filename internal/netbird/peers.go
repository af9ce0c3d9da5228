package netbird

import "context"

const peersRoute = "/peers"

// Peer is the little that the operator needs of a peer.
type Peer struct {
	ID string `json:"id"`
	// Hostname is not unique. Unlike the peer's name, it cannot be edited in the dashboard.
	Hostname  string `json:"hostname"`
	Connected bool   `json:"connected"`
	Ephemeral bool   `json:"ephemeral"`
	Groups    IDs    `json:"groups"`
	// ApprovalRequired peers get no traffic.
	ApprovalRequired bool `json:"approval_required"`
}

// Identity returns the id.
func (p Peer) Identity() string { return p.ID }

// Peers lists the account's peers.
func (c *Client) Peers(ctx context.Context) ([]Peer, error) {
	return list[Peer](ctx, c, peersRoute)
}

// DeletePeer deletes a peer.
func (c *Client) DeletePeer(ctx context.Context, id string) error {
	return c.remove(ctx, peersRoute, id)
}
