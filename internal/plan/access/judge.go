package access

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Question asks about a peer that is in All and in every one of Groups. With no groups, any peer will do.
type Question struct {
	Groups []Group
	// Peer is its id, if the question is about one known peer.
	Peer string
	// Ports are single ports, of which one is enough. With none, any will do.
	Ports Ports
}

// Matches says whether a grant is about the question's peer and one of its ports, in force or not.
func (q Question) Matches(grant Grant) (answer Certainty) {
	if len(q.Ports) > 0 && !slices.ContainsFunc(q.Ports, grant.Ports.Open) {
		return No
	}
	if len(q.Groups) == 0 || q.Peer != "" && q.Peer == grant.FromPeer {
		return Yes
	}
	for _, group := range q.Groups {
		answer = max(answer, Includes(grant.From, group))
	}
	return answer
}

type Rules struct {
	Accepts, Drops []Grant
}

// Answer sorts the rules by what they mean for a question.
type Answer struct {
	// Granting let the peer in. Those with the fewest posture checks come first.
	Granting []Grant
	// Contested would let it in, but a rule drops all that they give it.
	Contested []Grant
	// Dropping are the rules that drop some of what Granting or Contested give.
	Dropping []Grant
	// Possible may let it in: the evidence does not show whether they are in force, or are about its groups.
	Possible []Grant
	// Closed are the question's ports that none of Granting opens.
	Closed Ports
}

// Reaches is Maybe if the answer depends on a posture check, on missing evidence, or on whether a drop wins over an accept.
func (a Answer) Reaches() Certainty {
	switch {
	case len(a.Granting) > 0 && len(a.Granting[0].PostureChecks) == 0:
		return Yes
	case len(a.Granting)+len(a.Contested)+len(a.Possible) > 0:
		return Maybe
	default:
		return No
	}
}

func (r Rules) Judge(question Question) (answer Answer) {
	var connections []connection
	for _, grant := range r.Accepts {
		switch min(grant.InForce, question.Matches(grant)) {
		case Maybe:
			answer.Possible = append(answer.Possible, grant)
		case Yes:
			given := r.connections(question, grant)
			connections = append(connections, given...)
			if slices.ContainsFunc(given, r.escapesDrops) {
				answer.Granting = append(answer.Granting, grant)
			} else {
				answer.Contested = append(answer.Contested, grant)
			}
		}
	}
	slices.SortStableFunc(answer.Granting, func(a, b Grant) int { return cmp.Compare(len(a.PostureChecks), len(b.PostureChecks)) })
	for _, drop := range r.Drops {
		if slices.ContainsFunc(connections, func(c connection) bool { return c.isDroppedBy(drop) }) {
			answer.Dropping = append(answer.Dropping, drop)
		}
	}
	for _, port := range question.Ports {
		if !slices.ContainsFunc(answer.Granting, func(grant Grant) bool { return grant.Ports.Open(port) }) {
			answer.Closed = append(answer.Closed, port)
		}
	}
	return answer
}

// connection is one peer, known by its groups or its id, on one port.
type connection struct {
	groups []Group
	peer   string
	port   v1alpha1.Port
}

func (c connection) isDroppedBy(drop Grant) bool {
	isPeer := c.peer != "" && c.peer == drop.FromPeer
	return drop.Ports.Open(c.port) && (isPeer || Question{Groups: c.groups}.Matches(drop) == Yes)
}

func (r Rules) escapesDrops(c connection) bool { return !slices.ContainsFunc(r.Drops, c.isDroppedBy) }

// connections returns examples of what a grant gives: enough that one escapes the drops if anything does.
func (r Rules) connections(question Question, grant Grant) (examples []connection) {
	ports := question.Ports
	if len(ports) == 0 {
		ports = grant.Ports.edges()
		for _, drop := range r.Drops {
			ports = append(ports, drop.Ports.edges()...)
		}
	}
	for _, port := range ports {
		switch {
		case !grant.Ports.Open(port):
		case len(question.Groups) > 0:
			examples = append(examples, connection{groups: question.Groups, peer: question.Peer, port: port})
		case grant.FromPeer != "":
			examples = append(examples, connection{groups: []Group{{Name: netbird.AllGroup}}, peer: grant.FromPeer, port: port})
		default:
			for _, group := range grant.From {
				examples = append(examples, connection{groups: []Group{group}, port: port})
			}
		}
	}
	return examples
}
