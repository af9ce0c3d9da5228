package netbird

import (
	"context"
	"slices"
)

const nameserversRoute = "/dns/nameservers"

// MaxNameserverGroupName is in characters.
const MaxNameserverGroupName = 40

// NameserverUDP is the only type of server that NetBird takes.
const NameserverUDP = "udp"

type Nameserver struct {
	IP   string `json:"ip"`
	Type string `json:"ns_type"`
	Port int32  `json:"port"`
}

type NameserverSettings struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Enabled     bool         `json:"enabled"`
	Servers     []Nameserver `json:"nameservers"`
	Groups      IDs          `json:"groups"`
	// Primary takes every lookup, and then there are no domains.
	Primary       bool     `json:"primary"`
	Domains       []string `json:"domains"`
	SearchDomains bool     `json:"search_domains_enabled"`
}

// Equal heeds the order of the servers, in which peers ask them.
func (n NameserverSettings) Equal(other NameserverSettings) bool {
	return n.Name == other.Name && n.Description == other.Description && n.Enabled == other.Enabled && slices.Equal(n.Servers, other.Servers) &&
		n.Groups.Equal(other.Groups) && n.Primary == other.Primary && IDs(n.Domains).Equal(other.Domains) && n.SearchDomains == other.SearchDomains
}

type NameserverGroup struct {
	ID string `json:"id"`
	NameserverSettings
}

func (n NameserverGroup) Identity() string { return n.ID }

func (c *Client) NameserverGroups(ctx context.Context) ([]NameserverGroup, error) {
	return list[NameserverGroup](ctx, c, nameserversRoute)
}

// SaveNameserverGroup replaces the one with the given id, or creates one if it is empty.
func (c *Client) SaveNameserverGroup(ctx context.Context, id string, settings NameserverSettings) (NameserverGroup, error) {
	return save[NameserverGroup](ctx, c, settings, id, nameserversRoute)
}

func (c *Client) DeleteNameserverGroup(ctx context.Context, id string) error {
	return c.remove(ctx, nameserversRoute, id)
}
