package accessassertion

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/plan/access"
)

// opening is a rule that leads to the target.
type opening struct {
	access.Grant
	// peerGroups are those of the one peer that it lets in, if it names no group.
	peerGroups []access.Group
	// through names the resource that it is on, if that is not the target's own.
	through string
}

// claim is an expectation whose groups have been found.
type claim struct {
	ports                access.Ports
	reachable, only, not []access.Group
}

// excess is what a rule gives and must not.
type excess struct {
	opening
	// groups are those of the rule that must not be let in. They are none for a single peer.
	groups []access.Group
	ports  access.Ports
}

// excesses does not weigh the rules that drop, since NetBird does not promise that they win.
func (c claim) excesses(openings []opening) (found []excess) {
	for _, each := range openings {
		ports := each.Ports.Merged()
		if len(c.ports) > 0 {
			ports = ports.Common(c.ports)
		}
		groups := slices.DeleteFunc(slices.Clone(each.From), func(group access.Group) bool { return !c.forbids(group) })
		if len(ports) > 0 && (len(groups) > 0 || each.FromPeer != "" && c.forbids(each.peerGroups...)) {
			found = append(found, excess{each, groups, ports})
		}
	}
	return found
}

// forbids says whether a source that is known to be in these groups, and in no other but All, must be kept out.
func (c claim) forbids(groups ...access.Group) bool {
	isAllowed := func(group access.Group) bool { return access.Includes(c.only, group) == access.Yes }
	isNamed := func(not access.Group) bool { return access.Includes(groups, not) == access.Yes }
	return len(c.only) > 0 && !slices.ContainsFunc(append(slices.Clip(groups), access.Everyone), isAllowed) || slices.ContainsFunc(c.not, isNamed)
}

// closed says whether a member's rules keep a group out, and from which of the ports if the claim has any.
func (c claim) closed(rules access.Rules, group access.Group) (ports access.Ports, isClosed bool) {
	portsOf := func(grants []access.Grant) (ports access.Ports) {
		for _, grant := range grants {
			if access.Includes(grant.From, group) == access.Yes {
				ports = append(ports, grant.Ports...)
			}
		}
		return ports
	}
	open, dropped := portsOf(rules.Accepts), portsOf(rules.Drops)
	if len(c.ports) == 0 {
		return nil, len(open.Without(dropped)) == 0
	}
	ports = slices.Concat(c.ports.Without(open), c.ports.Common(dropped)).Merged()
	return ports, len(ports) > 0
}
