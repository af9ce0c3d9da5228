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
	LoginExpired     bool `json:"login_expired"`
	// UserID is empty for a peer that enrolled with a key.
	UserID string `json:"user_id"`

	// Name is the hostname that the peer enrolled with, until someone edits it.
	Name string `json:"name"`
	IP   string `json:"ip"`
	IPv6 string `json:"ipv6"`
	// DNSLabel and ExtraDNSLabels are full names.
	DNSLabel       string   `json:"dns_label"`
	ExtraDNSLabels []string `json:"extra_dns_labels"`
}

func (p Peer) Identity() string { return p.ID }

func (c *Client) Peers(ctx context.Context) ([]Peer, error) {
	return list[Peer](ctx, c, peersRoute)
}

func (c *Client) DeletePeer(ctx context.Context, id string) error {
	return c.remove(ctx, peersRoute, id)
}
