// Package access answers whether some groups may reach a resource or an address, on a protocol and port.
// It judges permission only: whether a connected peer routes the address is another question. It does no I/O.
//
// An [Account] turns NetBird's policies into [Rules], and [Rules.Judge] answers a [Question].
// [PoliciesReaching] is the short way to ask whether anybody is let in at all.
package access

import (
	"strings"
	"time"
)

// Grant is what one rule gives on one resource or, if the rule drops, what it refuses.
type Grant struct {
	// Policy names the rule's policy for people.
	Policy string
	// PolicyID is set for a rule that is in NetBird.
	PolicyID string
	From     []Group
	// FromPeer is the id of the one peer that a rule names in place of groups.
	FromPeer      string
	Ports         Ports
	PostureChecks []string
	// Until is zero for access that does not expire.
	Until   time.Time
	InForce Certainty
	// Caveat says why InForce is not Yes.
	Caveat string
}

func (g Grant) String() string {
	text := Names(g.From)
	if g.FromPeer != "" {
		text = "peer " + g.FromPeer
	}
	text += " on " + g.Ports.String()
	if len(g.PostureChecks) > 0 {
		text += ", if the peer passes " + strings.Join(g.PostureChecks, " and ")
	}
	if !g.Until.IsZero() {
		text += ", until " + g.Until.UTC().Format(time.RFC3339)
	}
	return text + " (" + g.Policy + ")"
}

// AtMost lowers InForce to limit, with the reason.
func (g Grant) AtMost(limit Certainty, caveat string) Grant {
	if limit < g.InForce {
		g.InForce, g.Caveat = limit, caveat
	}
	return g
}
