package why

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

const giveToken = "set " + remote.TokenVariable + " to check"

// gate is what policies lead to.
type gate struct {
	*survey
	// object is the one whose spec.access could open it. It is nil for what this cluster does not declare.
	object v1alpha1.Object
	ports  access.Ports
	// declared are the grants of AccessPolicies, and live are NetBird's rules if it was read.
	declared []access.Grant
	live     access.Rules
}

func (g gate) question() access.Question {
	return access.Question{Groups: g.asker.groups, Peer: g.asker.peer.ID, Ports: g.ports}
}

func (r route) gate() gate {
	g := gate{survey: r.survey, ports: r.askedPorts()}
	if r.isDeclared() {
		g.object, g.declared = r.resource, r.grants.On(r.resource)
	}
	if r.account != nil {
		g.live = r.rules()
	}
	return g
}

// policyLink also returns the grants that let the source in.
func (g gate) policyLink() (link Link, granting []access.Grant) {
	if g.asker.mistake != "" {
		return Policy.is(Broken, "%s", g.asker.mistake).
			fixedBy("check the name, in which case matters, or give the id. An identity provider's group exists only once a member has logged in"), nil
	}
	rules := access.Rules{Accepts: g.declared}
	if g.account != nil {
		rules = g.live
	}
	answer := rules.Judge(g.question())
	switch {
	case len(answer.Granting) > 0:
		link := admissionLink(answer)
		for _, grant := range answer.Granting {
			if g.isOverdue(grant) {
				link = link.noting(grant.Policy + " is overdue: it has expired, and is still in NetBird; check that the operator runs")
			}
		}
		return link, answer.Granting
	case len(answer.Contested) > 0:
		return Policy.is(Suspect, "one policy lets in %s, but another drops %s", answer.Contested[0], answer.Dropping[0]).
			fixedBy("narrow or disable the one that drops"), answer.Contested
	default:
		return g.refusalLink(rules.Accepts, answer.Possible), nil
	}
}

// isOverdue goes by the deadline in a policy's marker, and by that of its object, which the operator may not have seen.
func (g gate) isOverdue(grant access.Grant) bool {
	return !grant.Until.IsZero() && !g.now.Before(grant.Until) || slices.ContainsFunc(g.policies.Items, func(policy *v1alpha1.AccessPolicy) bool {
		return slices.Contains(policy.Status.PolicyIDs, grant.PolicyID) && health.IsOverdue(policy, g.now)
	})
}

// sourcesOf leaves out a single peer, for which no one group stands.
func sourcesOf(grants []access.Grant) (groups []access.Group) {
	for _, grant := range grants {
		groups = append(groups, grant.From...)
	}
	return groups
}

func admissionLink(answer access.Answer) Link {
	link := Policy.is(OK, "lets in %s", answer.Granting[0])
	for _, other := range answer.Granting[1:] {
		link = link.noting("also " + other.String())
	}
	for _, drop := range answer.Dropping {
		link = link.noting("another policy drops " + drop.String())
	}
	if len(answer.Closed) > 0 {
		link = link.noting("none of these opens " + answer.Closed.String())
	}
	if answer.Reaches() == access.Maybe {
		link.State = Unchecked
		link = link.noting("posture checks are judged for each peer, so a peer of the group may still be kept out")
	}
	return link
}

// refusalLink explains that none of the known grants is sure to answer the question.
func (g gate) refusalLink(known, unsure []access.Grant) Link {
	if len(unsure) > 0 {
		return Policy.is(Unchecked, "may let in %s", unsure[0]).
			noting(cmp.Or(unsure[0].Caveat, "Kubernetes does not show whether that is the same group"), giveToken)
	}
	asked := cmp.Or(g.asker.name, "anybody")
	if len(g.ports) > 0 {
		asked += " on " + g.ports.String()
	}
	link := Policy.is(Broken, "no policy lets in %s", asked)
	if g.account == nil && !g.operatorSawNoPolicy() {
		link = g.unseenPolicyLink(asked)
	}
	if link = link.fixedBy("add a policy for it in the dashboard"); g.object != nil {
		link = link.fixedBy("add the group and the port to spec.access of %s %s, or to an AccessPolicy", plan.KindOf(g.object), kube.Key(g.object))
	}
	if i := slices.IndexFunc(g.declared, func(grant access.Grant) bool { return g.question().Matches(grant) == access.Yes }); i >= 0 {
		link = link.fixedBy("%s would, but is not in force: %s", g.declared[i].Policy, cmp.Or(g.declared[i].Caveat, "NetBird differs from it, and "+awaitRepair))
	}
	for _, other := range known {
		if other.InForce != access.No {
			link = link.noting("there is access for " + other.String())
		}
	}
	return link
}

func (g gate) unseenPolicyLink(asked string) Link {
	if !g.policies.Covers(g.object.GetNamespace()) {
		return Policy.is(Unchecked, "you may not list the AccessPolicies of namespace %s", g.object.GetNamespace())
	}
	link := Policy.is(Suspect, "no AccessPolicy lets in %s", asked).noting("a policy made in the dashboard still might: " + giveToken)
	if !g.policies.Everywhere {
		link = link.noting("so might an AccessPolicy in a namespace that you may not read")
	}
	return link
}

// operatorSawNoPolicy is conclusive, because the operator sees the dashboard's policies too.
func (g gate) operatorSawNoPolicy() bool {
	return plan.ConditionOf(g.object, v1alpha1.ReachableCondition).Reason == v1alpha1.ReasonNoPolicy && g.staleness(g.object) == ""
}
