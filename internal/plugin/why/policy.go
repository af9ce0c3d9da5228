package why

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/grant"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

const giveToken = "set " + remote.TokenVariable + " to check"

// askedGroup returns the group of the question. A mistake says why NetBird has no one such group.
func (e *evidence) askedGroup() (group grant.Group, mistake string) {
	if e.Group == "" {
		return grant.Group{}, ""
	}
	if e.account == nil {
		return e.grants.Lookup(e.Group), ""
	}
	found := e.account.groups.Find(account.Named(e.Group))
	if byID, exists := e.account.groups.Get(e.Group); exists {
		found = []account.Group{byID}
	}
	switch len(found) {
	case 0:
		return grant.Group{Name: e.Group}, fmt.Sprintf("NetBird has no group with the name or id %q", e.Group)
	case 1:
		return grant.Group{Name: found[0].Name, ID: found[0].ID}, ""
	default:
		return grant.Group{Name: e.Group}, fmt.Sprintf("NetBird has %d groups named %q", len(found), e.Group)
	}
}

// fit says whether a grant is about the group and a port of the question, in force or not.
func (e *evidence) fit(candidate grant.Grant) grant.Certainty {
	if ports := e.askedPorts(); len(ports) > 0 && !slices.ContainsFunc(ports, candidate.Ports.Open) {
		return grant.No
	}
	if e.Group == "" {
		return grant.Yes
	}
	group, _ := e.askedGroup()
	return grant.Includes(candidate.From, group)
}

// answering returns the grants that answer the question with exactly that certainty.
func (e *evidence) answering(grants []grant.Grant, certainty grant.Certainty) []grant.Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(g grant.Grant) bool { return min(g.InForce, e.fit(g)) != certainty })
}

// policyLink also returns the groups that are let in.
func (r route) policyLink() (link Link, admitted []grant.Group) {
	if _, mistake := r.askedGroup(); mistake != "" {
		return Policy.is(Broken, "%s", mistake).
			fixedBy("check the name, in which case matters, or give the id. An identity provider's group exists only once a member has logged in"), nil
	}
	declared := r.grants.On(r.resource)
	grants, drops := declared, []grant.Grant(nil)
	if r.account != nil {
		grants, drops = r.account.grantsOn(r.resource)
	}
	granting := r.answering(grants, grant.Yes)
	if len(granting) == 0 {
		return r.refusalLink(declared, grants), nil
	}
	for _, g := range granting {
		admitted = append(admitted, g.From...)
	}
	if dropping := r.answering(drops, grant.Yes); len(dropping) > 0 {
		return Policy.is(Suspect, "one policy lets in %s, but another drops %s", granting[0], dropping[0]).fixedBy("narrow or disable the one that drops"), admitted
	}
	return r.admissionLink(granting), admitted
}

func (r route) admissionLink(granting []grant.Grant) Link {
	// The grant with the fewest conditions decides.
	slices.SortStableFunc(granting, func(a, b grant.Grant) int { return cmp.Compare(len(a.PostureChecks), len(b.PostureChecks)) })
	link := Policy.is(OK, "lets in %s", granting[0])
	for _, other := range granting[1:] {
		link = link.noting("also " + other.String())
	}
	closed := slices.DeleteFunc(r.askedPorts(), func(port v1alpha1.Port) bool {
		return slices.ContainsFunc(granting, func(g grant.Grant) bool { return g.Ports.Open(port) })
	})
	if len(closed) > 0 {
		link = link.noting("none of these opens " + closed.String())
	}
	if len(granting[0].PostureChecks) > 0 {
		link.State = Unchecked
		link = link.noting("posture checks are judged for each peer, so a peer of the group may still be kept out")
	}
	return link
}

// refusalLink explains that none of the known grants is sure to answer the question.
func (r route) refusalLink(declared, known []grant.Grant) Link {
	if unsure := r.answering(known, grant.Maybe); len(unsure) > 0 {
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
	if i := slices.IndexFunc(declared, func(g grant.Grant) bool { return r.fit(g) == grant.Yes }); i >= 0 {
		link = link.fixedBy("%s would, but is not in force: %s", declared[i].Policy, cmp.Or(declared[i].Caveat, "NetBird differs from it, and "+awaitRepair))
	}
	for _, other := range known {
		if other.InForce != grant.No {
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
	return reachable != nil && reachable.Reason == v1alpha1.ReasonNoPolicy && health.Doubt(r.resource) == ""
}
