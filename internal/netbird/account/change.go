package account

import (
	"fmt"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Change is a write that is still to be made: a row as it is and as it should be.
type Change struct {
	// Before is nil for a create, and After for a delete.
	Before, After Row
	// NetworkID is the network that holds a router entry or a resource, or that a new one goes in.
	NetworkID string
	// MoveTo is another network for a resource.
	MoveTo string
	// DropResource is a dead resource's id to take out of a group.
	DropResource string
	// AddPeers are peers to put in a group, and RemovePeers those to take out.
	AddPeers, RemovePeers []string
	// Confirm is a collection to list again just before the write, which an old view would make harmful.
	Confirm Collection
	// Basis is a reverse-proxy service to read again just before the write, which is made only if its settings are still these.
	Basis Row
	// Cleanup marks a change that nothing depends on, and that undoes nobody's edit.
	Cleanup bool
	// Replaces marks a write by which a reverse-proxy service is made anew. It gives nothing that was not in force, undoes nobody's edit,
	// and goes with the revocations, since sessions end only with it and the site is down until it is done.
	Replaces bool
}

// NewSetupKey is a key that is still to be issued.
type NewSetupKey struct{ netbird.SetupKeyRequest }

func (NewSetupKey) Identity() string { return "" }

func (NewSetupKey) queries() []Query { return nil }

// Save updates a row, or creates one if before has no id.
func Save[T Row](before, after T) Change {
	if before.Identity() == "" {
		return Change{After: after}
	}
	return Change{Before: before, After: after}
}

func Delete(row Row) Change { return Change{Before: row} }

// In names the network of a router entry or a resource.
func (c Change) In(networkID string) Change {
	c.NetworkID = networkID
	return c
}

func (p Policy) With(settings netbird.PolicySettings) Policy {
	return newPolicy(netbird.Policy{ID: p.ID, PolicySettings: settings})
}

func (r Resource) With(settings netbird.ResourceSettings) Resource {
	return newResource(netbird.Resource{ID: r.ID, Type: r.Type, ResourceSettings: settings})
}

func (z Zone) With(settings netbird.ZoneSettings) Zone {
	return newZone(netbird.Zone{ID: z.ID, ZoneSettings: settings})
}

func (k SetupKey) WithGroups(groups []string) SetupKey {
	k.AutoGroups = groups
	return k
}

// ID is that of the row, or empty for a create.
func (c Change) ID() string {
	if c.Before == nil {
		return ""
	}
	return c.Before.Identity()
}

// Key is equal for changes that would send the same request.
func (c Change) Key() string {
	after := c.After
	if key, issuing := after.(NewSetupKey); issuing {
		// The time in its marker does not make it another request.
		name, marker := SplitMarker(key.Name)
		marker.IssuedAt = 0
		key.Name = marker.After(name)
		after = key
	}
	return fmt.Sprintf("%T %s %s %s %s %s %s %s", c.Before, c.ID(), c.NetworkID, c.MoveTo, c.DropResource, c.AddPeers, c.RemovePeers, digest.Of(after))
}

func (c Change) editsPeers() bool { return len(c.AddPeers)+len(c.RemovePeers) > 0 }

func (c Change) row() Row {
	if c.After == nil {
		return c.Before
	}
	return c.After
}

func (c Change) String() string {
	write := writeOf(c)
	return strings.TrimSpace(strings.ToLower(strings.TrimSuffix(string(write.Action), "d")) + " " + write.subject() + " " + c.ID())
}

func describeRow(row Row) (noun, name string) {
	switch row := row.(type) {
	case Group:
		return "group", row.Name
	case Network:
		return "network", row.Name
	case Router:
		return "router entry", ""
	case Resource:
		return "resource", row.Name
	case SetupKey:
		return "setup key", row.Name
	case NewSetupKey:
		return "setup key", row.Name
	case Zone:
		return "zone", row.Domain
	case Record:
		return row.Type + " record", row.Name
	case Policy:
		return "policy", row.Name
	case Peer:
		return "peer", row.Hostname
	case ProxyService:
		return "reverse-proxy service", row.Settings.Domain
	case ProxyToken:
		return "reverse-proxy token", row.Name
	case NameserverGroup:
		return "nameserver group", row.Name
	default:
		return fmt.Sprintf("%T", row), ""
	}
}
