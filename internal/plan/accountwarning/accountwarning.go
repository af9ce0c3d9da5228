// Package accountwarning warns of what in the NetBird account stops an object from working, although NetBird has all that its spec asks for.
package accountwarning

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// tokenNotice is how long before the token's end the warnings begin.
const tokenNotice = 30 * 24 * time.Hour

func TokenExpiry(p *plan.Planner) {
	switch end, pending := p.View.TokenExpiry(); {
	case pending:
		Keep(p, v1alpha1.ReasonTokenExpiring)
	case end.IsZero():
	case p.Input.Now.Before(end.Add(-tokenNotice)):
		p.RunAgainAt(end.Add(-tokenNotice))
	default:
		p.Warn(v1alpha1.ReasonTokenExpiring, "the operator's token ends on %s, and from then on it can take no access away in NetBird", end.UTC().Format(time.DateOnly)).
			WithFix("Put a new token in its Secret")
	}
}

func OutlastsToken(p *plan.Planner, deadline time.Time) {
	switch end, pending := p.View.TokenExpiry(); {
	case pending:
		Keep(p, v1alpha1.ReasonTokenExpiring)
	case !end.IsZero() && !deadline.Before(end):
		p.Warn(v1alpha1.ReasonTokenExpiring, "the operator's token ends on %s, before expiresAt", end.UTC().Format(time.DateOnly)).
			WithFix("Unless it is replaced by then, the operator cannot end this access")
	}
}

// ListedAside returns a view on which no write depends, and has the collection listed soon if nobody else keeps it current.
func ListedAside(p *plan.Planner, collection account.Collection) *account.Snapshot {
	view := p.View.Aside()
	if !view.IsCurrent(collection) && !view.Fails(collection) && !p.Input.RevokeOnly {
		p.Result.Rereads = append(p.Result.Rereads, plan.Reread{Collection: collection, Since: p.Input.StartedAt, Awaited: true})
	}
	return view
}

// AllToAll is for an object that enrols peers, which all join All.
func AllToAll(p *plan.Planner, peers string) {
	view := ListedAside(p, account.Policies)
	if !view.IsKnown(account.Policies) || !view.IsKnown(account.Groups) {
		Keep(p, v1alpha1.ReasonAllToAllPolicy)
		return
	}
	for _, all := range view.Groups().Find(account.Named(netbird.AllGroup)) {
		for _, policy := range view.Policies().Find(account.Reaching(all.ID)) {
			if policy.Enabled && slices.ContainsFunc(policy.Rules, func(rule netbird.Rule) bool {
				return rule.Enabled && rule.Action == netbird.ActionAccept && slices.Contains(rule.Sources, all.ID) && slices.Contains(rule.Destinations, all.ID)
			}) {
				p.Warn(v1alpha1.ReasonAllToAllPolicy, "the NetBird policy %q joins All to All, so %s and every other peer can reach each other", policy.Name, peers).
					WithFix("Remove that policy once others give the access that is needed")
			}
		}
	}
}

// Keep repeats a warning until its cause has been read again, so that a restart does not clear it for a moment.
func Keep(p *plan.Planner, reason string) {
	for _, warning := range p.Object.(v1alpha1.Object).GetProgress().GetWarnings() {
		if warning.Reason == reason {
			p.Warn(reason, "%s", warning.Message)
		}
	}
}

func PeersIn(p *plan.Planner, groupID string) []account.Peer {
	if groupID == "" {
		return nil
	}
	return p.View.Aside().Peers().Find(account.UsingGroup(groupID))
}

var firstWithZones = version.MajorMinor(0, 63)

// OldServer is for an object that needs a zone.
func OldServer(p *plan.Planner) {
	server, pending := p.View.ServerVersion()
	number, err := version.ParseGeneric(server.Number)
	var finding string
	switch {
	case pending:
		Keep(p, v1alpha1.ReasonServerTooOld)
		return
	// A build that is no release can call itself 0.0.0.
	case err == nil && number.LessThan(firstWithZones) && number.Minor() > 0:
		finding = "is " + number.String()
	case server.Unreported && p.View.Aside().ServerLacks(account.Zones):
		finding = "answers 404 for zones and for its version"
	default:
		return
	}
	// On such a server no pass gets to see the zones.
	p.Warn(v1alpha1.ReasonServerTooOld, "DNS zones need NetBird 0.63 or later, and the management server %s", finding).WithFix("Upgrade it, or use no zone").Certain = true
}
