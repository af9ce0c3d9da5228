// Package reach answers, from a snapshot of a NetBird account, what a laptop could connect to and resolve.
// It shares no code with the operator, so that tests can judge the operator by its effect.
//
//	devs := reach.LaptopIn(account, "devs")
//	devs.Reaches("10.0.0.7", reach.TCP(443))
//	devs.Resolve("web.shop.example.internal")
package reach

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// everyone is the group that NetBird puts every peer in.
const everyone = "All"

// Laptop is an imagined peer of an account.
type Laptop struct {
	account  netbirdserver.Account
	groupIDs []string
	passed   []string
}

// LaptopIn returns a peer that is in All and the named groups, and passes no posture check.
func LaptopIn(account netbirdserver.Account, groups ...string) Laptop {
	laptop := Laptop{account: account}
	for _, group := range account.Groups {
		if group.Name == everyone || slices.Contains(groups, group.Name) {
			laptop.groupIDs = append(laptop.groupIDs, group.ID)
		}
	}
	return laptop
}

// Passing returns the same laptop, passing the named posture checks and no others.
func (l Laptop) Passing(checks ...string) Laptop {
	l.passed = nil
	for _, check := range l.account.PostureChecks {
		if slices.Contains(checks, check.Name) {
			l.passed = append(l.passed, check.ID)
		}
	}
	return l
}

// Reaches reports whether a policy lets the traffic through to an IP or a domain, and a connected peer routes it.
func (l Laptop) Reaches(address string, traffic Traffic) bool {
	return slices.ContainsFunc(l.permittedResources(address, traffic), l.isRouted)
}

// MayReach is Reaches whether or not anything routes the address at the moment.
func (l Laptop) MayReach(address string, traffic Traffic) bool {
	return len(l.permittedResources(address, traffic)) > 0
}

// ReachesPeersOf reports whether the laptop may connect to a peer that is in the named group.
func (l Laptop) ReachesPeersOf(group string, traffic Traffic) bool {
	other := LaptopIn(l.account, group)
	for _, policy := range l.account.Policies {
		for _, rule := range rulesThatAccept(policy, traffic) {
			forward := l.isSource(policy, rule) && overlap(rule.Destinations, other.groupIDs)
			// Posture checks bind a rule's sources, and the other peer may well pass them.
			backward := rule.Bidirectional && overlap(rule.Destinations, l.groupIDs) && overlap(rule.Sources, other.groupIDs)
			if forward || backward {
				return true
			}
		}
	}
	return false
}

func (l Laptop) permittedResources(address string, traffic Traffic) (permitted []netbirdserver.Resource) {
	for _, resource := range l.account.Resources {
		if resource.Enabled && covers(resource.Address, address) && l.isGranted(resource, traffic) {
			permitted = append(permitted, resource)
		}
	}
	return permitted
}

func (l Laptop) isGranted(resource netbirdserver.Resource, traffic Traffic) bool {
	for _, policy := range l.account.Policies {
		for _, rule := range rulesThatAccept(policy, traffic) {
			named := rule.DestinationResource != nil && rule.DestinationResource.ID == resource.ID
			if l.isSource(policy, rule) && (named || overlap(rule.Destinations, resource.Groups)) {
				return true
			}
		}
	}
	return false
}

func (l Laptop) isSource(policy netbirdserver.Policy, rule netbirdserver.Rule) bool {
	fails := func(check string) bool { return !slices.Contains(l.passed, check) }
	return overlap(rule.Sources, l.groupIDs) && !slices.ContainsFunc(policy.SourcePostureChecks, fails)
}

func (l Laptop) isRouted(resource netbirdserver.Resource) bool {
	for _, router := range l.account.Routers {
		routes := func(peer netbirdserver.Peer) bool {
			return peer.Connected && (peer.ID == router.Peer || overlap(peer.Groups, router.PeerGroups))
		}
		if router.Enabled && router.NetworkID == resource.NetworkID && slices.ContainsFunc(l.account.Peers, routes) {
			return true
		}
	}
	return false
}

// covers reports whether a resource's address includes an IP or a domain.
func covers(resourceAddress, address string) bool {
	prefix, err := netip.ParsePrefix(resourceAddress)
	if err != nil {
		return matchesName(resourceAddress, address)
	}
	ip, err := netip.ParseAddr(address)
	return err == nil && prefix.Contains(ip)
}

// matchesName compares domains. A wildcard stands for every name below its domain, but not for the domain.
func matchesName(pattern, name string) bool {
	pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	if suffix, wild := strings.CutPrefix(pattern, "*"); wild {
		return strings.HasSuffix(name, suffix)
	}
	return pattern == name
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}
