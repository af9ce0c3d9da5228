package account

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

const (
	// PersonPrefix goes before an e-mail address where a group's name could stand.
	PersonPrefix = "person:"
	// personKind is in the marker of a person's group. That serves the whole cluster, so its namespace is one that none can have.
	personKind, personNamespace = "Person", "-"
)

// CleanEmail gives the one form in which addresses are compared.
func CleanEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// PersonGroup returns the group for a person's devices, without an id.
func PersonGroup(cluster, email string) Group {
	email = CleanEmail(email)
	return GroupNamed(Marker{Owner: NewOwner(cluster, personKind, personNamespace, email), Part: "devices"}.After(PersonPrefix + email))
}

// Person returns the address of the person whose group this is, or nothing. It goes by the marker, unless that has been shortened.
func (g Group) Person() string {
	if g.Marker.Kind != personKind {
		return ""
	}
	title, _ := SplitMarker(g.Name)
	if email := strings.TrimPrefix(title, PersonPrefix); ownerField(email, maxOwnerName) == g.Marker.Name {
		return email
	}
	return unescape(g.Marker.Name)
}

// IsPersons is false for a group that only has such a name: an identity provider can give one any.
func (g Group) IsPersons() bool {
	return g.Marker.Kind == personKind && (g.Issued == "" || g.Issued == "api")
}

// Title is the name for people, which for a person's group is without its marker.
func (g Group) Title() string {
	if email := g.Person(); email != "" {
		return PersonPrefix + email
	}
	return g.Name
}

// OfPeople finds the groups that a cluster keeps for people.
func OfPeople(cluster Owner) Query { return Query{"people", cluster.Cluster} }

func withEmail(email string) Query { return Query{"email", CleanEmail(email)} }

func ofUser(id string) Query { return Query{"user", id} }

// PersonError says how many users have an address that should be one's.
type PersonError struct {
	Email string
	Count int
}

func (e *PersonError) Error() string {
	return fmt.Sprintf("NetBird has %d people with the e-mail address %q", e.Count, e.Email)
}

// Person returns the user with an e-mail address, in any case, and their peers.
func (s *Snapshot) Person(email string) (person User, peers []Peer, err error) {
	found := s.Users().Find(withEmail(email))
	if len(found) != 1 {
		return person, nil, &PersonError{email, len(found)}
	}
	return found[0], s.Peers().Find(ofUser(found[0].ID)), nil
}

// GroupsOf returns the ids of the groups that a person is in, by their own groups or by every device, and of those that only some device is in too.
func GroupsOf(person User, peers []Peer) (every, some netbird.IDs) {
	for i, peer := range peers {
		if some = append(some, peer.Groups...); i == 0 {
			every = peer.Groups
		}
		every = every.Common(peer.Groups)
	}
	return slices.Concat(every, person.AutoGroups).Sorted(), append(some, person.AutoGroups...).Sorted()
}
