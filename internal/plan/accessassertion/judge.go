package accessassertion

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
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

// subject is a group, or a person with the group that is kept for them.
type subject struct {
	access.Group
	// A person is in every by their own groups or by all their peers, and in some by any of those.
	every, some   []access.Group
	peers         []string
	groupsUnknown bool
}

// claim is an expectation whose groups and people have been found.
type claim struct {
	ports                access.Ports
	reachable, only, not []subject
	// groupsBehind returns, for a person's group, the others that they are in.
	groupsBehind func(access.Group) []access.Group
}

// excess is what a rule gives and must not.
type excess struct {
	opening
	// groups are those of the rule that must not be let in. They are none for a single peer.
	groups []access.Group
	ports  access.Ports
	// people must not be let in, and are through one of the groups or as that peer.
	people []access.Group
}

// excesses does not weigh the rules that drop, since NetBird does not promise that they win.
func (c claim) excesses(openings []opening) (found []excess) {
	for _, each := range openings {
		ports := each.Ports.Merged()
		if len(c.ports) > 0 {
			ports = ports.Common(c.ports)
		}
		over := excess{opening: each, ports: ports}
		for _, group := range each.From {
			people := c.peopleKeptOut(func(person subject) bool {
				isIt := func(theirs access.Group) bool { return theirs.Is(group) == access.Yes }
				return slices.ContainsFunc(person.some, isIt) && person.Is(group) != access.Yes && group.Name != access.Everyone.Name
			})
			if len(people) > 0 || c.forbids(group) || c.names(c.groupsBehind(group)) {
				over.groups, over.people = append(over.groups, group), append(over.people, people...)
			}
		}
		over.people = append(over.people, c.peopleKeptOut(func(person subject) bool { return slices.Contains(person.peers, each.FromPeer) })...)
		if len(ports) > 0 && (len(over.groups)+len(over.people) > 0 || each.FromPeer != "" && c.forbids(each.peerGroups...)) {
			found = append(found, over)
		}
	}
	return found
}

func (c claim) peopleKeptOut(getsIn func(subject) bool) (people []access.Group) {
	for _, each := range c.not {
		if getsIn(each) {
			people = append(people, each.Group)
		}
	}
	return people
}

// forbids says whether a source that is known to be in these groups, and in no other but All, must be kept out.
func (c claim) forbids(groups ...access.Group) bool {
	only := plan.Each(c.only, func(each subject) access.Group { return each.Group })
	isAllowed := func(group access.Group) bool { return access.Includes(only, group) == access.Yes }
	return len(c.only) > 0 && !slices.ContainsFunc(append(slices.Clip(groups), access.Everyone), isAllowed) ||
		slices.ContainsFunc(c.not, func(not subject) bool { return access.Includes(groups, not.Group) == access.Yes })
}

// names says whether one of a person's groups must be kept out. Every person is in All.
func (c claim) names(groups []access.Group) bool {
	return slices.ContainsFunc(c.not, func(not subject) bool {
		return not.Name != access.Everyone.Name && slices.ContainsFunc(groups, func(group access.Group) bool { return group.Is(not.Group) == access.Yes })
	})
}

// closed says whether a member's rules keep somebody out, and from which of the ports if the claim has any.
func (c claim) closed(rules access.Rules, who subject) (ports access.Ports, isClosed bool) {
	portsOf := func(grants []access.Grant) (ports access.Ports) {
		for _, grant := range grants {
			if slices.ContainsFunc(append(slices.Clip(who.every), who.Group), func(group access.Group) bool { return access.Includes(grant.From, group) == access.Yes }) {
				ports = append(ports, grant.Ports...)
			}
		}
		return ports
	}
	open, dropped := portsOf(rules.Accepts), portsOf(rules.Drops)
	for _, grant := range rules.Accepts {
		if who.groupsUnknown && slices.ContainsFunc(grant.From, func(group access.Group) bool { return !strings.HasPrefix(group.Name, account.PersonPrefix) }) {
			open = append(open, grant.Ports...)
		}
	}
	if len(c.ports) == 0 {
		return nil, len(open.Without(dropped)) == 0
	}
	ports = slices.Concat(c.ports.Without(open), c.ports.Common(dropped)).Merged()
	return ports, len(ports) > 0
}
