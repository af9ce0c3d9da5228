package account

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type Query struct{ field, key string }

func withID(id string) Query { return Query{"id", id} }

// Named finds groups, resources, zones and posture checks by name. A zone's marker is not part of its name.
func Named(name string) Query { return Query{"name", name} }

// AtDomain finds zones by domain and records by name, in any case.
func AtDomain(name string) Query { return Query{"domain", strings.ToLower(name)} }

// OwnedBy finds the objects that carry an owner's marker.
func OwnedBy(owner Owner) Query { return Query{"owner", owner.path()} }

// MarkedBy finds the objects that carry a marker of the owner's cluster.
func MarkedBy(owner Owner) Query { return Query{"cluster", owner.Cluster} }

// OfOtherInstallation finds the networks that have our cluster's name but another installation's id.
func OfOtherInstallation() Query { return Query{field: "otherInstallation"} }

// UsingGroup finds a group's peers, and the keys, routers, resources, policies and zones that name it.
// It finds a network only by its taken-over group.
func UsingGroup(id string) Query { return Query{"group", id} }

// Inside finds a network's children or a zone's records.
func Inside(parentID string) Query { return Query{"parent", parentID} }

// Claiming finds the resources whose marker lists a DNS name.
func Claiming(name string) Query { return Query{"claim", name} }

// Reaching finds the policies that open up a resource, a peer or a group.
func Reaching(id string) Query { return Query{"destination", id} }

// NameEndingIn finds the peers whose name has several dot-separated parts, of which this is the last.
func NameEndingIn(part string) Query { return Query{"nameEnding", part} }

// anyRow has no index. It is only a topic.
var anyRow = Query{field: "any"}

func (m Marker) ownerQueries() []Query {
	if m.IsZero() {
		return nil
	}
	return []Query{OwnedBy(m.Owner), MarkedBy(m.Owner)}
}

func appendEach(queries []Query, query func(string) Query, keys []string) []Query {
	for _, key := range keys {
		queries = append(queries, query(key))
	}
	return queries
}

// Group is a group. Only those that are generated, for pods and for people, have a marker.
type Group struct {
	netbird.Group
	Marker Marker
	// otherName, during a rename of the cluster, is the name that the group will have or had.
	otherName string
}

func newGroup(g netbird.Group) Group { return Group{Group: g, Marker: markerOf(g.Name)} }

// GroupNamed stands for a group that does not exist yet.
func GroupNamed(name string) Group { return newGroup(netbird.Group{Name: name}) }

func (g Group) Renamed(name string) Group {
	g.Name = name
	renamed := newGroup(g.Group)
	if g.Marker.HasPreviousName() {
		renamed.Marker = rename{from: g.Marker.PreviousCluster, to: g.Marker.Cluster}.read(renamed.Marker)
	}
	return renamed
}

func (g Group) queries() []Query {
	queries := append(g.Marker.ownerQueries(), Named(g.Name))
	if g.IsPersons() {
		queries = append(queries, OfPeople(g.Marker.Owner))
	}
	if g.otherName != "" {
		queries = append(queries, Named(g.otherName))
	}
	return queries
}

type SetupKey struct {
	netbird.SetupKey
	Marker Marker
}

func newSetupKey(k netbird.SetupKey) SetupKey { return SetupKey{k, markerOf(k.Name)} }

func (k SetupKey) queries() []Query {
	return appendEach(k.Marker.ownerQueries(), UsingGroup, k.AutoGroups)
}

// Network is a network without its children, so that one more resource does not wake all the others.
type Network struct {
	ID string
	netbird.NetworkSettings
	Marker Marker
	// HasPolicies says whether any policy reached one of its resources at the last listing.
	HasPolicies bool

	ofOtherInstallation bool
}

// networkOf leaves the marker to the table, which knows the installation.
func networkOf(n netbird.Network) Network {
	return Network{ID: n.ID, NetworkSettings: n.NetworkSettings, HasPolicies: len(n.Policies) > 0}
}

func (n Network) Identity() string { return n.ID }

func (n Network) queries() []Query {
	queries := n.Marker.ownerQueries()
	if n.ofOtherInstallation {
		queries = append(queries, OfOtherInstallation())
	}
	if len(n.Marker.Ranges) > 0 {
		queries = append(queries, WithRanges())
	}
	if n.Marker.GroupID != "" {
		queries = append(queries, UsingGroup(n.Marker.GroupID))
	}
	return queries
}

// Child says which network a router entry or a resource is in.
type Child struct {
	ID, NetworkID string
}

func (c Child) Identity() string { return c.ID }

func (c Child) queries() []Query { return []Query{Inside(c.NetworkID)} }

type Router struct{ netbird.Router }

func newRouter(r netbird.Router) Router { return Router{r} }

func (r Router) queries() []Query { return appendEach(nil, UsingGroup, r.PeerGroups) }

type Resource struct {
	netbird.Resource
	Marker Marker
}

func newResource(r netbird.Resource) Resource { return Resource{r, markerOf(r.Description)} }

func (r Resource) queries() []Query {
	queries := append(r.Marker.ownerQueries(), Named(r.Name))
	queries = slices.Concat(queries, overlapQueries(r.Address), virtualQueries(r.Marker.Virtual))
	return appendEach(appendEach(queries, UsingGroup, r.Groups), Claiming, r.Marker.DNSNames)
}

// Zone is a zone without its records, with the marker from its name.
type Zone struct {
	ID string
	netbird.ZoneSettings
	Marker Marker
	// Title is the name without the marker.
	Title string
}

func newZone(z netbird.Zone) Zone {
	title, marker := SplitMarker(z.Name)
	return Zone{ID: z.ID, ZoneSettings: z.ZoneSettings, Marker: marker, Title: title}
}

func (z Zone) Identity() string { return z.ID }

func (z Zone) queries() []Query {
	return appendEach(append(z.Marker.ownerQueries(), Named(z.Title), AtDomain(z.Domain)), UsingGroup, z.DistributionGroups)
}

type Record struct {
	netbird.Record
	ZoneID string
}

func (r Record) queries() []Query { return append(r.tagQueries(), Inside(r.ZoneID), AtDomain(r.Name)) }

type Policy struct {
	netbird.Policy
	Marker Marker
}

func newPolicy(p netbird.Policy) Policy { return Policy{p, markerOf(p.Description)} }

// Grants says whether the policy lets anybody in.
func (p Policy) Grants() bool {
	return p.Enabled && slices.ContainsFunc(p.Rules, func(rule netbird.Rule) bool {
		return rule.Enabled && rule.Action == netbird.ActionAccept && (len(rule.Sources) > 0 || rule.SourceResource != nil)
	})
}

func (p Policy) queries() []Query {
	queries := p.Marker.ownerQueries()
	for _, rule := range p.Rules {
		queries = appendEach(appendEach(queries, UsingGroup, rule.Sources), UsingGroup, rule.Destinations)
		queries = appendEach(queries, Reaching, rule.Destinations)
		if rule.Bidirectional {
			queries = appendEach(queries, Reaching, rule.Sources)
		}
		if rule.Bidirectional && rule.SourceResource != nil {
			queries = append(queries, Reaching(rule.SourceResource.ID))
		}
		if rule.DestinationResource != nil {
			queries = append(queries, Reaching(rule.DestinationResource.ID))
		}
	}
	return queries
}

type PostureCheck struct{ netbird.PostureCheck }

func newPostureCheck(p netbird.PostureCheck) PostureCheck { return PostureCheck{p} }

func (p PostureCheck) queries() []Query { return []Query{Named(p.Name)} }

type Peer struct{ netbird.Peer }

func newPeer(p netbird.Peer) Peer { return Peer{p} }

func (p Peer) queries() []Query {
	queries := appendEach(nil, UsingGroup, p.Groups)
	if p.UserID != "" {
		queries = append(queries, ofUser(p.UserID))
	}
	if at := strings.LastIndexByte(p.Name, '.'); at >= 0 {
		queries = append(queries, NameEndingIn(p.Name[at+1:]))
	}
	return queries
}

type User struct{ netbird.User }

func newUser(u netbird.User) User { return User{u} }

func (u User) queries() []Query {
	if u.Email == "" {
		return nil
	}
	return []Query{withEmail(u.Email)}
}
