package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	ipv6Setting         = "ipv6_enabled_groups"
	peerApprovalSetting = "peer_approval_enabled"
)

// warnOfAccount warns of what stops a resource's traffic although NetBird has all that the spec asks for.
func (r *resourcePlanner) warnOfAccount(found target) {
	if len(r.resource.Spec.DNSAliases) > 0 || found.service != nil && found.router.Spec.DNSZoneRef != nil {
		r.p.warnOfOldServer()
	}
	if slices.ContainsFunc(found.addresses, address.Address.IsIPv6) {
		r.warnOfIPv6(found)
	}
	if i := slices.IndexFunc(found.addresses, address.Address.IsDomain); i >= 0 {
		r.p.warnOfRoutingPeerDNS(found.addresses[i])
		// The resource answers for its own domain before any zone does.
		r.p.warnOfCNAMEs(slices.DeleteFunc(slices.Clone(r.resource.Status.Records), func(record v1alpha1.RecordStatus) bool {
			return strings.EqualFold(record.Name, found.addresses[i].String())
		}))
	}
}

// warnOfAccount warns of what keeps a router from working although its pods run.
func (r *routerPlanner) warnOfAccount() {
	if r.router.Spec.DNSZoneRef != nil {
		r.p.warnOfOldServer()
	}
	r.p.warnOfPeerApproval(r.router.Status.GroupID)
	r.p.warnOfTokenExpiry()
}

// tokenNotice is how long before the token's end the warnings begin.
const tokenNotice = 30 * 24 * time.Hour

func (p *planner) warnOfTokenExpiry() {
	switch end, pending := p.view.TokenExpiry(); {
	case pending:
		p.keepWarning(v1alpha1.ReasonTokenExpiring)
	case end.IsZero():
	case p.in.Now.Before(end.Add(-tokenNotice)):
		p.runAgainAt(end.Add(-tokenNotice))
	default:
		p.warn(v1alpha1.ReasonTokenExpiring, "the operator's token ends on %s, and from then on no access expires or is withdrawn", end.UTC().Format(time.DateOnly)).
			WithFix("Put a new token in its Secret")
	}
}

func (p *planner) warnIfOutlastsToken(deadline time.Time) {
	switch end, pending := p.view.TokenExpiry(); {
	case pending:
		p.keepWarning(v1alpha1.ReasonTokenExpiring)
	case !end.IsZero() && !deadline.Before(end):
		p.warn(v1alpha1.ReasonTokenExpiring, "the operator's token ends on %s, before expiresAt", end.UTC().Format(time.DateOnly)).
			WithFix("Unless it is replaced by then, this access will not end")
	}
}

// listedAside returns a view on which no write depends, and has the collection listed soon if nobody else keeps it current.
func (p *planner) listedAside(collection account.Collection) *account.Snapshot {
	view := p.view.Aside()
	if !view.IsCurrent(collection) && !view.Fails(collection) && !p.in.RevokeOnly {
		p.result.Rereads = append(p.result.Rereads, Reread{Collection: collection, Since: p.in.StartedAt, Awaited: true})
	}
	return view
}

// warnOfAllToAll is for an object that enrols peers, which all join All.
func (p *planner) warnOfAllToAll(peers string) {
	view := p.listedAside(account.Policies)
	if !view.IsKnown(account.Policies) || !view.IsKnown(account.Groups) {
		p.keepWarning(v1alpha1.ReasonAllToAllPolicy)
		return
	}
	for _, all := range view.Groups().Find(account.Named(netbird.AllGroup)) {
		for _, policy := range view.Policies().Find(account.Reaching(all.ID)) {
			if policy.Enabled && slices.ContainsFunc(policy.Rules, func(rule netbird.Rule) bool {
				return rule.Enabled && rule.Action == netbird.ActionAccept && slices.Contains(rule.Sources, all.ID) && slices.Contains(rule.Destinations, all.ID)
			}) {
				p.warn(v1alpha1.ReasonAllToAllPolicy, "the NetBird policy %q joins All to All, so %s and every other peer can reach each other", policy.Name, peers).
					WithFix("Remove that policy once others give the access that is needed")
			}
		}
	}
}

// keepWarning repeats a warning until its cause has been read again, so that a restart does not clear it for a moment.
func (p *planner) keepWarning(reason string) {
	for _, warning := range p.object.(v1alpha1.Object).GetProgress().GetWarnings() {
		if warning.Reason == reason {
			p.warn(reason, "%s", warning.Message)
		}
	}
}

func (p *planner) warnOfRoutingPeerDNS(domain address.Address) {
	switch settings, pending := p.view.Settings(); {
	case pending:
		p.keepWarning(v1alpha1.ReasonRoutingPeerDNSDisabled)
	case settings.RoutingPeerDNSOff:
		p.warn(v1alpha1.ReasonRoutingPeerDNSDisabled,
			"DNS resolution on routing peers is off in the NetBird account (routing_peer_dns_resolution_enabled), so laptops must resolve %s by themselves, which fails for a wildcard and for a name that only the cluster knows", domain).
			WithFix("Turn it on in NetBird's network settings")
	}
}

func (p *planner) warnOfPeerApproval(groupID string) {
	var waiting []string
	for _, peer := range p.peersIn(groupID) {
		if peer.ApprovalRequired {
			waiting = append(waiting, peer.Hostname)
		}
	}
	switch settings, pending := p.view.Settings(); {
	case len(waiting) > 0:
		p.warn(v1alpha1.ReasonPeerApprovalRequired, "these peers route nothing until they are approved in NetBird: %s", problem.Summarize(sorted(waiting), ", ")).
			WithFix("Approve them, or turn peer approval (%s) off, since each new pod is a new peer", peerApprovalSetting)
	case pending:
		p.keepWarning(v1alpha1.ReasonPeerApprovalRequired)
	case settings.PeerApproval:
		p.warn(v1alpha1.ReasonPeerApprovalRequired,
			"peer approval is on in the NetBird account (%s), so a new pod routes nothing until its peer is approved", peerApprovalSetting).
			WithFix("Approve each new peer, also during a rollout, or turn peer approval off")
	}
}

func (p *planner) peersIn(groupID string) []account.Peer {
	if groupID == "" {
		return nil
	}
	return p.view.Aside().Peers().Find(account.UsingGroup(groupID))
}

// warnOfIPv6 looks at both ends: a peer gets IPv6 routes and rules only if one of its groups has IPv6.
func (r *resourcePlanner) warnOfIPv6(found target) {
	settings, pending := r.p.view.Settings()
	switch {
	case pending:
		r.p.keepWarning(v1alpha1.ReasonIPv6Disabled)
		return
	case settings.IPv6Groups == nil:
		return
	case len(*settings.IPv6Groups) == 0:
		r.p.warn(v1alpha1.ReasonIPv6Disabled, "IPv6 is off in the NetBird account, so no IPv6 address is routed").
			WithFix("Turn it on for the routing peers and for those who need access (%s)", ipv6Setting)
		return
	}
	enabled := *settings.IPv6Groups
	if slices.ContainsFunc(enabled, func(id string) bool { return r.p.nameOfGroup(id) == netbird.AllGroup }) {
		return
	}
	if id := found.router.Status.GroupID; r.p.lacksIPv6(id, enabled) {
		r.p.warn(v1alpha1.ReasonIPv6Disabled, "IPv6 is not on for the peers of %s, so they route no IPv6 address", Describe(found.router)).
			WithFix("Add their group %q to the NetBird account's IPv6 groups (%s)", r.p.nameOfGroup(id), ipv6Setting)
	}
	var sources []string
	for _, id := range r.sourcesOfIPv6(found) {
		if r.p.lacksIPv6(id, enabled) {
			sources = append(sources, fmt.Sprintf("%q", r.p.nameOfGroup(id)))
		}
	}
	if len(sources) > 0 {
		r.p.warn(v1alpha1.ReasonIPv6Disabled, "IPv6 is not on for some peers that have access, so they get no route to an IPv6 address").
			WithFix("Add %s to the NetBird account's IPv6 groups (%s)", problem.Summarize(sorted(sources), ", "), ipv6Setting)
	}
}

// lacksIPv6 says whether a group has a peer that is in none of the enabled groups.
func (p *planner) lacksIPv6(groupID string, enabled netbird.IDs) bool {
	return !slices.Contains(enabled, groupID) && slices.ContainsFunc(p.peersIn(groupID), func(peer account.Peer) bool {
		return !slices.ContainsFunc(peer.Groups, func(id string) bool { return slices.Contains(enabled, id) })
	})
}

// sourcesOfIPv6 returns the groups that a policy lets reach one of our IPv6 addresses.
func (r *resourcePlanner) sourcesOfIPv6(found target) (groupIDs []string) {
	policies := r.p.view.Aside().PoliciesOf(found.network)
	for _, own := range r.own {
		if routed, _ := address.Parse(own.Address); routed.IsIPv6() {
			groupIDs = append(groupIDs, access.SourcesReaching(policies, own.Resource)...)
		}
	}
	return sorted(groupIDs)
}

// nameOfGroup is for messages, and leaves out a marker.
func (p *planner) nameOfGroup(id string) string {
	group, _ := p.view.Aside().Groups().Get(id)
	for _, remembered := range p.rememberedGroups(func(each v1alpha1.NamedGroup) bool { return each.ID == id }) {
		group = remembered
	}
	name, _ := account.SplitMarker(group.Name)
	return cmp.Or(name, id)
}

var firstWithZones = version.MajorMinor(0, 63)

// warnOfOldServer is for an object that needs a zone.
func (p *planner) warnOfOldServer() {
	server, pending := p.view.ServerVersion()
	number, err := version.ParseGeneric(server.Number)
	var finding string
	switch {
	case pending:
		p.keepWarning(v1alpha1.ReasonServerTooOld)
		return
	// A build that is no release can call itself 0.0.0.
	case err == nil && number.LessThan(firstWithZones) && number.Minor() > 0:
		finding = "is " + number.String()
	case server.Unreported && p.view.Aside().ServerLacks(account.Zones):
		finding = "answers 404 for zones and for its version"
	default:
		return
	}
	// On such a server no pass gets to see the zones.
	p.warn(v1alpha1.ReasonServerTooOld, "DNS zones need NetBird 0.63 or later, and the management server %s", finding).WithFix("Upgrade it, or use no zone").Certain = true
}
