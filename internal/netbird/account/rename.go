package account

import (
	"context"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// rename has a cluster's previous name and its present one, as markers spell them.
type rename struct{ from, to string }

// readMarkers has the view read the previous name in a marker as the present one. A row's text stays
// as NetBird has it, so a plan finds the row its own, sees that it differs, and writes it anew.
func (a *Account) readMarkers() {
	r := rename{from: NewOwner(a.options.PreviousClusterName, "", "", "").Cluster, to: a.cluster.Cluster}
	a.networks.prepare = func(network *Network) {
		network.Marker = r.read(markerOf(network.Description))
		network.ofOtherInstallation = a.IsOurs(network.Marker) && network.Marker.Installation != a.options.Installation
	}
	if r.from == "" || r.from == r.to {
		return
	}
	a.groups.prepare = r.prepareGroup
	a.setupKeys.prepare = func(key *SetupKey) { key.Marker = r.read(key.Marker) }
	a.resources.prepare = func(resource *Resource) { resource.Marker = r.read(resource.Marker) }
	a.zones.prepare = func(zone *Zone) { zone.Marker = r.read(zone.Marker) }
	a.policies.prepare = func(policy *Policy) { policy.Marker = r.read(policy.Marker) }
	a.proxyTokens.prepare = func(token *ProxyToken) { token.Marker = r.read(token.Marker) }
	a.nameserverGroups.prepare = func(group *NameserverGroup) { group.Marker = r.read(group.Marker) }
	a.proxyServices.prepare = func(service *ProxyService) { service.Marker = r.read(service.Marker) }
}

func (r rename) read(marker Marker) Marker {
	if r.from != "" && r.from != r.to && marker.Cluster == r.from {
		marker.Cluster, marker.PreviousCluster = r.to, r.from
	}
	return marker
}

// prepareGroup lets a router's group be found by both of its names, since specs can hold either.
func (r rename) prepareGroup(group *Group) {
	other := group.Marker
	switch other.Cluster {
	case r.from:
		other.Cluster = r.to
	case r.to:
		other.Cluster = r.from
	default:
		return
	}
	group.Marker, group.otherName = r.read(group.Marker), other.replaceIn(group.Name)
}

func (m Marker) replaceIn(text string) string {
	before, _ := SplitMarker(text)
	return m.After(before)
}

// HasPreviousName says that NetBird still has the marker under the cluster's previous name.
func (m Marker) HasPreviousName() bool { return m.PreviousCluster != "" }

// Renamable is a row whose marker NetBird can change, which a key's is not.
type Renamable[T any] interface {
	Row
	// WithCurrentMarker returns the row with the cluster's present name in its marker, and says whether that is a change.
	WithCurrentMarker() (next T, differs bool)
}

func (g Group) WithCurrentMarker() (next Group, differs bool) {
	if !g.Marker.HasPreviousName() {
		return g, false
	}
	return g.Renamed(g.Marker.replaceIn(g.Name)), true
}

func (n Network) WithCurrentMarker() (next Network, differs bool) {
	next = n
	next.Description, next.Marker.PreviousCluster = n.Marker.replaceIn(n.Description), ""
	return next, n.Marker.HasPreviousName()
}

func (r Resource) WithCurrentMarker() (next Resource, differs bool) {
	r.Description = r.Marker.replaceIn(r.Description)
	return r.With(r.ResourceSettings), r.Marker.HasPreviousName()
}

func (p Policy) WithCurrentMarker() (next Policy, differs bool) {
	p.Description = p.Marker.replaceIn(p.Description)
	return p.With(p.PolicySettings), p.Marker.HasPreviousName()
}

func (z Zone) WithCurrentMarker() (next Zone, differs bool) {
	z.Name = z.Marker.ShortName(z.Title)
	return z.With(z.ZoneSettings), z.Marker.HasPreviousName()
}

// ShortName returns as much of a title as the marker leaves room for in the name of a zone or a reverse-proxy service, and the marker.
func (m Marker) ShortName(title string) string {
	room := max(0, netbird.MaxZoneName-len(m.String())-1)
	return m.After(strings.ToValidUTF8(title[:min(len(title), room)], ""))
}

// ListMarkedOnce lists each collection that can hold a marker and has never been read, so that Marked leaves nothing out.
func (a *Account) ListMarkedOnce(ctx context.Context) error {
	session := a.Open(nil)
	for _, collection := range MarkedCollections {
		if !session.ReadAt(collection).IsZero() {
			continue
		}
		err := session.Refresh(ctx, collection, time.Time{})
		var lacking bool
		session.Read(func(view *Snapshot) { lacking = view.ServerLacks(collection) })
		if err != nil && !lacking {
			return err
		}
	}
	return nil
}
