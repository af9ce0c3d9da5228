package networkegress

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// maxAliasDepth bounds a chain of DNS records, which may be a loop.
const maxAliasDepth = 4

// egressReach is what the policies let the egress pods reach of one target. The zero value knows nothing.
type egressReach struct {
	host   string
	groups []string
	ports  access.Ports
	// located says that the target is a peer or a resource. Any other is behind a name server or a route that is not read.
	located bool
	// open are the ports that a policy is known to open, and closed those that none can.
	open, closed access.Ports
}

// viewPolicies shows NetBird's policies and names to access.
type viewPolicies struct{ access.View }

// PostureCheckName spares a listing: no message of an egress names a check.
func (viewPolicies) PostureCheckName(string) string { return "" }

func (e *egressPlanner) policies() viewPolicies { return viewPolicies{access.View{Snapshot: e.p.View}} }

func (e *egressPlanner) judgeOfAccess() access.Account {
	return access.Account{Policies: e.policies(), Names: e.policies()}
}

// judgeReach warns of the ports that no policy opens.
func (e *egressPlanner) judgeReach(requested v1alpha1.EgressRule) egressReach {
	if e.shared.GroupID == "" {
		e.egress.Status.GroupID, e.egress.Status.GroupName = "", ""
		return egressReach{}
	}
	group, found := e.p.View.Groups().Get(e.shared.GroupID)
	e.egress.Status.GroupID, e.egress.Status.GroupName = e.shared.GroupID, cmp.Or(group.Name, e.egress.Status.GroupName)
	reach := egressReach{host: requested.Host, groups: e.groupsOfPods(names.Egress(e.router.Name), e.shared.GroupID)}
	destinations, located := e.rulesAt(reach.host, maxAliasDepth)
	if reach.located = located; !located {
		for _, rules := range e.rulesFrom(reach.groups) {
			destinations = append(destinations, rules)
		}
	}
	for _, forwarded := range requested.Ports {
		port := v1alpha1.Port{Protocol: v1alpha1.Protocol(forwarded.Protocol), Port: forwarded.Port}
		reach.ports = append(reach.ports, port)
		switch {
		case slices.ContainsFunc(destinations, func(rules access.Rules) bool { return len(e.ask(rules, reach.groups, port).Granting) > 0 }):
			reach.open = append(reach.open, port)
		case !slices.ContainsFunc(destinations, func(rules access.Rules) bool { return e.ask(rules, reach.groups, port).Reaches() != access.No }):
			reach.closed = append(reach.closed, port)
		}
	}
	if !found || !e.p.View.IsComplete() {
		return egressReach{}
	}
	if len(reach.closed) > 0 {
		e.p.Warn(v1alpha1.ReasonNoPolicy, "no policy lets the egress pods reach %s on %s, so nothing passes there", reach.host, reach.closed).
			WithFix("%s", e.adviceOnPolicy(group.Name))
	}
	return reach
}

func (e *egressPlanner) adviceOnPolicy(groupName string) string {
	return `Add a policy whose source is their group "` + groupName + `", or a group in spec.egress.groups of ` + plan.Describe(e.router)
}

func (e *egressPlanner) ask(rules access.Rules, groups []string, port v1alpha1.Port) access.Answer {
	return rules.Judge(access.Question{Groups: access.GroupsWith(e.policies(), groups), Ports: access.Ports{port}})
}

// groupsOfPods returns the ids of all groups that one of the router's peer sets is in.
func (e *egressPlanner) groupsOfPods(set names.PeerSet, own string) []string {
	key := &v1alpha1.SetupKey{}
	e.p.Input.Cluster.Get(e.besideRouter(set.Child()), key)
	return plan.Sorted(slices.Concat([]string{own}, key.Status.GroupIDs, plan.IDsOf(e.p.View.Groups().Find(account.Named(netbird.AllGroup)))))
}

// rulesFrom returns, by destination, the rules of every policy that names one of the groups.
func (e *egressPlanner) rulesFrom(groups []string) map[string]access.Rules {
	var policies []netbird.Policy
	for _, id := range groups {
		policies = append(policies, e.policies().Find(account.UsingGroup(id))...)
	}
	return e.judgeOfAccess().RulesByDestination(policies)
}

// rulesAt returns the rules on each peer and resource that a host stands for. Located says that none is missing.
func (e *egressPlanner) rulesAt(host string, depth int) (destinations []access.Rules, located bool) {
	target, err := address.Parse(host)
	if err != nil || depth == 0 {
		return nil, false
	}
	judge := e.judgeOfAccess()
	for _, peer := range e.p.View.PeersAt(target) {
		destinations = append(destinations, judge.RulesOnPeer(peer.Peer))
	}
	for _, resource := range e.p.View.ResourcesAround(target) {
		if routed, err := address.Parse(resource.Address); err == nil && resource.Enabled && routed.Holds(target) {
			destinations = append(destinations, judge.RulesOn(resource.Resource))
		}
	}
	if !target.IsDomain() {
		return destinations, len(destinations) > 0
	}
	for _, record := range e.p.View.Records().Find(account.AtDomain(target.String())) {
		more, located := e.rulesAt(record.Content, depth-1)
		if !located {
			return nil, false
		}
		destinations = append(destinations, more...)
	}
	return destinations, len(destinations) > 0
}
