package account

import "github.com/netbird-operator/netbird-operator/internal/wake"

// MarkedCollections are those whose objects can carry this cluster's marker.
var MarkedCollections = []Collection{Groups, Networks, Resources, SetupKeys, Zones, Policies, ProxyServices, ProxyTokens, NameserverGroups}

// firstPolled leaves out those that few clusters use. They are listed once an object needs them.
func (o Options) firstPolled() []Collection {
	collections := []Collection{Groups, Networks, Resources, SetupKeys, Zones, Policies}
	if o.Publishes {
		return append(collections, ProxyServices)
	}
	return collections
}

type Marked struct {
	Collection Collection
	ID         string
	// Name is the object's name without a marker.
	Name  string
	Owner Owner
	// HasPreviousName says that NetBird has the marker under the name that the cluster had before a rename.
	HasPreviousName bool
	// ExpiresAt is a policy's deadline in Unix seconds, or zero.
	ExpiresAt int64
}

// Marked returns this cluster's objects in the collections that have been read.
func (a *Account) Marked() []Marked {
	var all []Marked
	add := func(collection Collection, id, name string, marker Marker) {
		name, _ = SplitMarker(name)
		all = append(all, Marked{Collection: collection, ID: id, Name: name, Owner: marker.Owner, HasPreviousName: marker.HasPreviousName(), ExpiresAt: marker.ExpiresAt})
	}
	ours := MarkedBy(a.cluster)
	a.mu.RLock()
	defer a.mu.RUnlock()
	a.groups.each(ours, func(g *Group) {
		// A person's group has no object, and is no orphan for that.
		if g.Person() == "" || g.Marker.HasPreviousName() {
			add(Groups, g.ID, g.Name, g.Marker)
		}
	})
	a.networks.each(ours, func(n *Network) { add(Networks, n.ID, n.Name, n.Marker) })
	a.resources.each(ours, func(r *Resource) { add(Resources, r.ID, r.Name, r.Marker) })
	a.setupKeys.each(ours, func(k *SetupKey) { add(SetupKeys, k.ID, k.Name, k.Marker) })
	a.zones.each(ours, func(z *Zone) { add(Zones, z.ID, z.Name, z.Marker) })
	a.policies.each(ours, func(p *Policy) { add(Policies, p.ID, p.Name, p.Marker) })
	a.proxyServices.each(ours, func(s *ProxyService) { add(ProxyServices, s.ID, s.Settings.Domain, s.Marker) })
	a.proxyTokens.each(ours, func(t *ProxyToken) { add(ProxyTokens, t.ID, t.Name, t.Marker) })
	a.nameserverGroups.each(ours, func(n *NameserverGroup) { add(NameserverGroups, n.ID, n.Name, n.Marker) })
	return all
}

func (t *table[T]) each(query Query, visit func(*T)) {
	for _, id := range t.index[query] {
		visit(t.rows[id])
	}
}

// WatchMarked has the session's watcher woken when the answer of Account.Marked changes. It keeps nothing polled.
func (s *Session) WatchMarked() {
	a, ours := s.account, MarkedBy(s.account.cluster)
	for _, topic := range []func(Query) wake.Topic{
		a.groups.topic, a.networks.topic, a.resources.topic, a.setupKeys.topic, a.zones.topic, a.policies.topic, a.proxyServices.topic,
		a.proxyTokens.topic, a.nameserverGroups.topic,
	} {
		s.watch(topic(ours))
	}
}

// MarkedRow is a row that an id in status can stand for.
type MarkedRow interface {
	Row
	OwnerMarker() Marker
}

func (n Network) OwnerMarker() Marker      { return n.Marker }
func (r Resource) OwnerMarker() Marker     { return r.Marker }
func (p Policy) OwnerMarker() Marker       { return p.Marker }
func (s ProxyService) OwnerMarker() Marker { return s.Marker }
