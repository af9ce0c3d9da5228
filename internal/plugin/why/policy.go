package why

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/access"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

const giveToken = "set " + remote.TokenVariable + " to check"

// askedGroup returns the group of the question. A mistake says why NetBird has no one such group.
func (e *evidence) askedGroup() (group access.Group, mistake string) {
	if e.Group == "" {
		return access.Group{}, ""
	}
	if e.account == nil {
		return e.groups.Lookup(e.Group), ""
	}
	found := e.account.groups.Find(account.Named(e.Group))
	if byID, exists := e.account.groups.Get(e.Group); exists {
		found = []account.Group{byID}
	}
	switch len(found) {
	case 0:
		return access.Group{Name: e.Group}, fmt.Sprintf("NetBird has no group with the name or id %q", e.Group)
	case 1:
		return access.Group{Name: found[0].Name, ID: found[0].ID}, ""
	default:
		return access.Group{Name: e.Group}, fmt.Sprintf("NetBird has %d groups named %q", len(found), e.Group)
	}
}

// accessQuestion is the part of the question that the policies answer.
func (e *evidence) accessQuestion() access.Question {
	question := access.Question{Ports: e.askedPorts()}
	if e.Group != "" {
		group, _ := e.askedGroup()
		question.Groups = []access.Group{group}
	}
	return question
}

// policyLink also returns the groups that are let in.
func (r route) policyLink() (link Link, admitted []access.Group) {
	if _, mistake := r.askedGroup(); mistake != "" {
		return Policy.is(Broken, "%s", mistake).
			fixedBy("check the name, in which case matters, or give the id. An identity provider's group exists only once a member has logged in"), nil
	}
	declared := r.grants.On(r.resource)
	rules := access.Rules{Accepts: declared}
	if r.account != nil {
		rules = r.account.rulesOn(r.resource)
	}
	answer := rules.Judge(r.accessQuestion())
	switch {
	case len(answer.Granting) > 0:
		return admissionLink(answer), sourcesOf(answer.Granting)
	case len(answer.Contested) > 0:
		return Policy.is(Suspect, "one policy lets in %s, but another drops %s", answer.Contested[0], answer.Dropping[0]).
			fixedBy("narrow or disable the one that drops"), sourcesOf(answer.Contested)
	default:
		return r.refusalLink(declared, rules.Accepts, answer.Possible), nil
	}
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
func (r route) refusalLink(declared, known, unsure []access.Grant) Link {
	if len(unsure) > 0 {
		return Policy.is(Unchecked, "may let in %s", unsure[0]).
			noting(cmp.Or(unsure[0].Caveat, "Kubernetes does not show whether that is the same group"), giveToken)
	}
	asked := cmp.Or(r.Group, "anybody")
	if ports := r.askedPorts(); len(ports) > 0 {
		asked += " on " + ports.String()
	}
	link := Policy.is(Broken, "no policy lets in %s", asked)
	if r.account == nil && !r.operatorSawNoPolicy() {
		link = r.unseenPolicyLink(asked)
	}
	link = link.fixedBy("add the group and the port to spec.access of NetworkResource %s, or to an AccessPolicy", kube.Key(r.resource))
	if i := slices.IndexFunc(declared, func(g access.Grant) bool { return r.accessQuestion().Matches(g) == access.Yes }); i >= 0 {
		link = link.fixedBy("%s would, but is not in force: %s", declared[i].Policy, cmp.Or(declared[i].Caveat, "NetBird differs from it, and "+awaitRepair))
	}
	for _, other := range known {
		if other.InForce != access.No {
			link = link.noting("there is access for " + other.String())
		}
	}
	return link
}

func (r route) unseenPolicyLink(asked string) Link {
	if !r.policies.Covers(r.resource.Namespace) {
		return Policy.is(Unchecked, "you may not list the AccessPolicies of namespace %s", r.resource.Namespace)
	}
	link := Policy.is(Suspect, "no AccessPolicy lets in %s", asked).noting("a policy made in the dashboard still might: " + giveToken)
	if !r.policies.Everywhere {
		link = link.noting("so might an AccessPolicy in a namespace that you may not read")
	}
	return link
}

// operatorSawNoPolicy is conclusive, because the operator sees the dashboard's policies too.
func (r route) operatorSawNoPolicy() bool {
	reachable := meta.FindStatusCondition(r.resource.Status.Conditions, v1alpha1.ReachableCondition)
	return reachable != nil && reachable.Reason == v1alpha1.ReasonNoPolicy && health.Staleness(r.resource) == ""
}
