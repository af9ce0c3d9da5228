package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Certainty is an answer that the evidence may not settle. Its values are ordered, so min is "and" and max is "or".
type Certainty int

const (
	No Certainty = iota
	Maybe
	Yes
)

func certainly(holds bool) Certainty {
	if holds {
		return Yes
	}
	return No
}

// Group is as much as is known of a NetBird group.
type Group struct {
	Name, ID string
	// LocalRef is all there is of a Group object that is missing or may not be read.
	LocalRef string
}

// Everyone is the group that has every peer.
var Everyone = Group{Name: netbird.AllGroup}

func (g Group) String() string {
	switch {
	case g.Name != "":
		return g.Name
	case g.ID != "":
		return "id " + g.ID
	default:
		return "Group " + g.LocalRef
	}
}

// Is compares by whatever both are known by.
func (g Group) Is(other Group) Certainty {
	switch {
	case g.ID != "" && other.ID != "":
		return certainly(g.ID == other.ID)
	case g.Name != "" && other.Name != "":
		return certainly(g.Name == other.Name)
	// What a user types may be an id.
	case g.ID != "" && g.ID == other.Name:
		return Yes
	default:
		return Maybe
	}
}

// Includes says whether every peer of one group is in some of the others.
func Includes(groups []Group, wanted Group) (answer Certainty) {
	for _, group := range groups {
		answer = max(answer, group.Is(wanted), certainly(group.Name == netbird.AllGroup))
	}
	return answer
}

func Names(groups []Group) string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.String()
	}
	return cmp.Or(strings.Join(names, ", "), "nobody")
}

// Membership is what is known of a resource's groups when NetBird has not been read.
type Membership struct {
	// IDs are the groups that the resource was last seen in.
	IDs []string
	// Requested are the groups that it asks for. Applied says that it has joined them all.
	Requested []Group
	Applied   bool
}

// InAny says whether the resource is in one of the groups. Unlike a peer, it is in All only if it was put there.
func (m Membership) InAny(groups []Group) (answer Certainty) {
	for _, group := range groups {
		// Ids decide where they can: a forbidden or missing group is requested but never joined.
		if group.ID != "" {
			answer = max(answer, certainly(slices.Contains(m.IDs, group.ID)))
			continue
		}
		for _, requested := range m.Requested {
			answer = max(answer, min(group.Is(requested), max(Maybe, certainly(m.Applied))))
		}
	}
	return answer
}
