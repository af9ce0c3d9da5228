package clusterproxy

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// callerRules decide who a peer is to RBAC.
type callerRules struct {
	naming v1alpha1.UserNaming
	groups map[string]visibleGroup
	users  map[string]account.User
	// emails counts the users of each address, in lower case.
	emails map[string]int
	// machines are the ids of the groups whose peers may call without a person.
	machines netbird.IDs
	// audience has the ids of the groups and peers that have access. It is nil if the proxy leaves that to NetBird.
	audience map[string]bool
}

// listCallers returns those who are let in, people before machines and each by age, and those who are told why not.
func (c *proxyPlanner) listCallers() (admitted, refused []identity.Peer) {
	rules := c.callerRules()
	var machines []identity.Peer
	c.rereadIfAsked(account.Peers)
	for _, peer := range c.p.View.Peers().All() {
		if slices.ContainsFunc(peer.Groups, func(id string) bool { return !groupref.Exists(c.p, id) }) {
			c.rereadIfAsked(account.Groups)
		}
		if slices.Contains(peer.Groups, c.proxy.Status.GroupID) || !slices.ContainsFunc(peer.Groups, func(id string) bool { return rules.groups[id].admits }) {
			continue
		}
		caller := identity.Peer{Addresses: addressesOf(peer)}
		caller.Identity, caller.Refusal = rules.identify(peer)
		switch {
		case caller.Refusal == identity.NoName, caller.Refusal == identity.Blocked:
			c.rereadIfAsked(account.Users)
			fallthrough
		case caller.Refusal != "":
			refused = append(refused, caller)
		case peer.UserID == "":
			machines = append(machines, caller)
		default:
			admitted = append(admitted, caller)
		}
	}
	return append(admitted, machines...), refused
}

func newCallerRules(naming v1alpha1.UserNaming, users []account.User) callerRules {
	rules := callerRules{naming: naming, users: map[string]account.User{}, emails: map[string]int{}}
	for _, user := range users {
		rules.users[user.ID] = user
		rules.emails[strings.ToLower(user.Email)]++
	}
	return rules
}

// Refusals returns what a proxy answers a peer that has access, by its status. That is empty for one that it passes on.
func Refusals(proxy *v1alpha1.ClusterProxy, users []account.User) func(account.Peer) identity.Refusal {
	rules := newCallerRules(ptr.Deref(proxy.Status.Identity, v1alpha1.ProxyIdentity{}).User, users)
	rules.machines = proxy.Status.MachineGroupIDs
	return func(peer account.Peer) identity.Refusal {
		_, refusal := rules.identify(peer)
		return refusal
	}
}

func (c *proxyPlanner) callerRules() callerRules {
	naming := ptr.Deref(c.proxy.Status.Identity, v1alpha1.ProxyIdentity{})
	rules := newCallerRules(naming.User, c.p.View.Users().All())
	rules.groups = c.visibleGroups(naming.EffectiveGroupPrefix())
	machines, unresolved := groupref.ResolveAll(c.p, naming.Machines, plan.AsSource)
	c.p.ReportIfViewCurrent(unresolved)
	if rules.machines, rules.audience = machines, c.audience(); c.p.View.IsKnown(account.Groups) {
		c.proxy.Status.MachineGroupIDs = machines
	}
	return rules
}

func (r callerRules) identify(peer account.Peer) (identity.Identity, identity.Refusal) {
	user, groups := r.users[peer.UserID], peer.Groups
	name := r.nameOf(user)
	switch {
	case user.Blocked:
		return identity.Identity{}, identity.Blocked
	case peer.LoginExpired:
		return identity.Identity{}, identity.LoginExpired
	case peer.ApprovalRequired, user.PendingApproval:
		return identity.Identity{}, identity.NotApproved
	case peer.UserID == "":
		// Whoever has a key chooses nothing but what an administrator has listed.
		if name, groups = identity.MachinePrefix+peer.ID, groups.Common(r.machines); len(groups) == 0 {
			return identity.Identity{}, identity.Machine
		}
	case !identity.IsSafeName(name), strings.HasPrefix(name, identity.MachinePrefix):
		return identity.Identity{}, identity.NoName
	case r.naming == v1alpha1.UserByEmail && r.emails[strings.ToLower(name)] > 1:
		return identity.Identity{}, identity.SharedEmail
	}
	if !r.hasAccess(peer) {
		return identity.Identity{}, identity.NoAccess
	}
	return identity.Identity{User: name, Groups: r.namesOf(groups)}, ""
}

func (r callerRules) nameOf(user account.User) string {
	if r.naming == v1alpha1.UserByEmail {
		return user.Email
	}
	return user.ID
}

func (r callerRules) hasAccess(peer account.Peer) bool {
	return r.audience == nil || r.audience[peer.ID] || slices.ContainsFunc(peer.Groups, func(id string) bool { return r.audience[id] })
}

func (r callerRules) namesOf(groups []string) (passedOn []string) {
	for _, id := range groups {
		if name := r.groups[id].name; name != "" {
			passedOn = append(passedOn, name)
		}
	}
	// NetBird lists them in any order.
	return plan.Sorted(passedOn)
}

// audience does not rest on what NetBird lets through: under a policy from All to All, that is every peer.
func (c *proxyPlanner) audience() map[string]bool {
	var from []v1alpha1.Source
	for _, access := range c.proxy.Spec.Access {
		from = append(from, access.From...)
	}
	if child := c.observed.Policy; c.p.Input.Suspended && plan.Exists(child) && plan.IsChildOf(child, c.proxy) {
		// The child has the access that is in force.
		from = nil
		for _, rule := range child.Spec.Rules {
			from = append(from, rule.From...)
		}
	}
	if len(from) == 0 {
		return nil
	}
	audience := map[string]bool{}
	// The child reports those that cannot be resolved.
	ids, _ := groupref.ResolveAll(c.p, groupref.SourcesOf(v1alpha1.AccessRule{From: from}), plan.AsSource)
	for _, email := range person.In(from) {
		if group, _ := person.Resolve(c.p, email, plan.AsSource); group.ID != "" {
			ids = append(ids, group.ID)
		}
	}
	for _, id := range append(ids, c.sourcesOfOtherPolicies()...) {
		audience[id] = true
	}
	return audience
}

// sourcesOfOtherPolicies returns the ids of the groups and peers that a policy lets reach one of the proxy's groups, but for All.
func (c *proxyPlanner) sourcesOfOtherPolicies() (ids []string) {
	// A listing that fails must not keep a source for ever.
	if c.p.Input.Now.Sub(c.p.View.ReadAt(account.Policies)) > identity.MaxAge {
		return nil
	}
	child := c.p.Settings.Owner(v1alpha1.AccessPolicyKind, c.proxy.Namespace, c.peers.Name)
	for _, group := range plan.Sorted(append([]string{c.proxy.Status.GroupID}, c.observed.PeerSet.Key.Status.GroupIDs...)) {
		for _, policy := range c.p.View.Policies().Find(account.Reaching(group)) {
			if policy.Marker.Owner != child {
				ids = append(ids, access.SourcesOnPort(policy.Policy, group, v1alpha1.Port{Protocol: v1alpha1.ProtocolTCP, Port: workload.ProxyPort})...)
			}
		}
	}
	return ids
}

// visibleGroup is what a namespace learns through a group.
type visibleGroup struct {
	// name is empty if the group is not passed on.
	name string
	// admits says that its peers are published.
	admits bool
}

func addressesOf(peer account.Peer) (addresses []netip.Addr) {
	for _, text := range []string{peer.IP, peer.IPv6} {
		if parsed, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, parsed)
		}
	}
	return addresses
}

// visibleGroups keeps a limited namespace from reading the account's directory: it learns only of
// the groups that it may grant access to, and of their peers.
func (c *proxyPlanner) visibleGroups(prefix string) map[string]visibleGroup {
	groups := map[string]visibleGroup{}
	var firstExceeded error
	for _, group := range c.p.View.Groups().All() {
		if group.Person() != "" {
			// RBAC knows the person as a user already.
			groups[group.ID] = visibleGroup{admits: c.p.Allowed.Check(group, plan.AsSource) == nil}
			continue
		}
		exceeded := c.p.Allowed.Limits.CheckSource(group.Name)
		visible := visibleGroup{admits: exceeded == nil || c.p.Settings.WarnOnly}
		if name := prefix + group.Name; visible.admits && identity.IsSafeName(group.Name) && identity.IsSafeName(name) {
			visible.name = name
		}
		groups[group.ID], firstExceeded = visible, cmp.Or(firstExceeded, exceeded)
	}
	if firstExceeded != nil && c.p.Settings.WarnOnly {
		c.p.Warn(v1alpha1.ReasonWouldBeRefused, "every peer and group is passed on only because of --tenancy=warn: %v", firstExceeded)
	}
	return groups
}
