package netbird

import "context"

const policiesRoute = "/policies"

// The values of a rule's action and protocol that the operator writes.
const (
	ActionAccept = "accept"

	ProtocolAll  = "all"
	ProtocolTCP  = "tcp"
	ProtocolUDP  = "udp"
	ProtocolICMP = "icmp"
)

// ProtocolSSH is the dashboard's, for the SSH server in NetBird's client.
const ProtocolSSH = "netbird-ssh"

type PortRange struct {
	Start int32 `json:"start"`
	End   int32 `json:"end"`
}

// Rule is a policy's rule. It has Ports or PortRanges, and Destinations or a DestinationResource.
type Rule struct {
	Name string `json:"name"`
	// Description is a person's. An update that left it out would clear it.
	Description         string             `json:"description,omitempty"`
	Enabled             bool               `json:"enabled"`
	Action              string             `json:"action"`
	Bidirectional       bool               `json:"bidirectional"`
	Protocol            string             `json:"protocol"`
	Ports               []string           `json:"ports,omitempty"`
	PortRanges          []PortRange        `json:"port_ranges,omitempty"`
	Sources             IDs                `json:"sources"`
	SourceResource      *ResourceReference `json:"sourceResource,omitempty"`
	Destinations        IDs                `json:"destinations,omitzero"`
	DestinationResource *ResourceReference `json:"destinationResource,omitempty"`
}

// PolicySettings is what can be written of a policy. NetBird keeps only the first rule.
type PolicySettings struct {
	Name          string `json:"name"`
	Description   string `json:"description"`
	Enabled       bool   `json:"enabled"`
	PostureChecks IDs    `json:"source_posture_checks"`
	Rules         []Rule `json:"rules"`
}

type Policy struct {
	ID string `json:"id"`
	PolicySettings
}

func (p Policy) Identity() string { return p.ID }

// PostureCheck is a posture check, by name only.
type PostureCheck struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (p PostureCheck) Identity() string { return p.ID }

func (c *Client) Policies(ctx context.Context) ([]Policy, error) {
	return list[Policy](ctx, c, policiesRoute)
}

// SavePolicy replaces the policy with the given id, or creates one if it is empty. NetBird silently
// drops unknown groups and posture checks, so compare the result with the settings.
func (c *Client) SavePolicy(ctx context.Context, id string, settings PolicySettings) (Policy, error) {
	return save[Policy](ctx, c, settings, id, policiesRoute)
}

func (c *Client) DeletePolicy(ctx context.Context, id string) error {
	return c.remove(ctx, policiesRoute, id)
}

func (c *Client) PostureChecks(ctx context.Context) ([]PostureCheck, error) {
	return list[PostureCheck](ctx, c, "/posture-checks")
}
