package accessassertion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

type assertionPlanner struct {
	p       *plan.Planner
	authors Authors
}

func planAssertion(p *plan.Planner, assertion *v1alpha1.AccessAssertion, authors Authors) {
	a := &assertionPlanner{p, authors}
	p.DependOnGroups()
	var unjudged error
	for i, expected := range assertion.Spec.Expect {
		field := fmt.Sprintf("spec.expect[%d]", i)
		found, targetErr := a.findTarget(expected.To)
		claimed, groupErr := a.claimOf(expected)
		// Old rows are enough to show a rule that was there.
		p.Report(a.reportExcesses(field, claimed, found)...)
		p.ReportIfViewCurrent(reportClosed(field, claimed, found)...)
		for _, each := range problem.List(errors.Join(targetErr, groupErr), problem.Unexplained) {
			unjudged = errors.Join(unjudged, each.In(field))
		}
	}
	// These come last, so that the reason says broken whenever something is.
	if p.ReportIfViewCurrent(unjudged); !p.View.IsComplete() {
		p.Report(problem.Waiting(v1alpha1.ReasonNotJudged, "NetBird could not be read, so it is not known whether the expectations hold"))
	}
	if p.Result.Problems == nil {
		p.Succeed(v1alpha1.ReasonHolds, "every expectation holds")
	}
}

// claimOf fails for a group that is missing and not optional, since a misspelt name would make notFrom hold.
func (a *assertionPlanner) claimOf(expected v1alpha1.Expectation) (_ claim, missing error) {
	note := func(source v1alpha1.Source, err error) {
		if err != nil && (!source.Optional || !problem.Is(err, v1alpha1.ReasonGroupNotFound) && !problem.Is(err, v1alpha1.ReasonPersonNotFound)) {
			missing = errors.Join(missing, err)
		}
	}
	resolve := func(sources []v1alpha1.Source, keepMissing bool) (subjects []subject) {
		for _, source := range sources {
			found, err := a.subjectOf(source)
			if note(source, err); err == nil || keepMissing {
				subjects = append(subjects, found)
			}
		}
		return subjects
	}
	// A rule for All lets in a group that is still to come, too.
	claimed := claim{
		ports: expected.Ports, reachable: resolve(expected.ReachableFrom, false), only: resolve(expected.OnlyFrom, true), not: resolve(expected.NotFrom, true),
		groupsBehind: a.groupsBehind,
	}
	return claimed, missing
}

// subjectOf tells of a person only in a namespace that may grant to them, since the answer shows their groups.
func (a *assertionPlanner) subjectOf(source v1alpha1.Source) (subject, error) {
	if source.Person == "" {
		group, err := groupref.Find(a.p, source.GroupReference, noneInUse)
		return subject{Group: access.Group{ID: group.ID, Name: cmp.Or(group.Name, source.Name)}}, err
	}
	group := person.GroupOf(a.p, source.Person)
	named := subject{Group: access.Group{ID: group.ID, Name: group.Title()}}
	if refusal := a.p.Allowed.Check(group, plan.AsSource); refusal != nil {
		return named, refusal
	}
	found, err := person.Find(a.p, source.Person)
	every, some := account.GroupsOf(found.User, found.Peers)
	names := access.View{Snapshot: a.p.View}
	named.every, named.some, named.peers, named.groupsUnknown = access.GroupsWith(names, every), access.GroupsWith(names, some), plan.IDsOf(found.Peers), found.Assumed
	return named, err
}

func (a *assertionPlanner) groupsBehind(group access.Group) []access.Group {
	row, _ := a.p.View.Groups().Get(group.ID)
	if row.Person() == "" {
		return nil
	}
	found, _ := person.Find(a.p, row.Person())
	_, some := account.GroupsOf(found.User, found.Peers)
	return access.GroupsWith(access.View{Snapshot: a.p.View}, some)
}

func broken(field, format string, args ...any) *problem.Problem {
	found := problem.Waiting(v1alpha1.ReasonAssertionBroken, "%s: %s", field, fmt.Sprintf(format, args...)).In(field)
	found.EachAnnounced = true
	return found
}

func (a *assertionPlanner) reportExcesses(field string, claimed claim, found target) (problems []error) {
	for _, each := range claimed.excesses(found.openings) {
		who := quoted(each.groups)
		if len(each.groups) == 0 {
			peer, _ := a.p.View.Peers().Get(each.FromPeer)
			who = fmt.Sprintf("the peer %q", cmp.Or(peer.Name, each.FromPeer))
		}
		if len(each.people) > 0 {
			who += ", and so " + quoted(each.people) + ","
		}
		if each.through != "" {
			each.through = ", through " + each.through
		}
		excess := broken(field, "%s lets %s reach %s on %s%s", a.describePolicy(each.Grant), who, found.name, each.ports, each.through).
			WithFix("Take that access away, or change the assertion")
		excess.Stalled = true
		problems = append(problems, excess)
	}
	return problems
}

func quoted(groups []access.Group) string {
	return problem.Summarize(plan.Each(groups, func(group access.Group) string {
		name, _ := account.SplitMarker(group.String())
		return strconv.Quote(name)
	}), ", ")
}

func (a *assertionPlanner) describePolicy(grant access.Grant) string {
	if grant.PolicyID == "" {
		return grant.Policy
	}
	policy, _ := a.p.View.Policies().Get(grant.PolicyID)
	if marker := policy.Marker; marker.Cluster == a.p.Owner.Cluster && marker.Kind == v1alpha1.AccessPolicyKind {
		return marker.Kind + " " + marker.Namespace + "/" + marker.Name
	}
	if authors := a.authors(policy.Policy); authors != "" {
		return grant.Policy + ", " + authors + ","
	}
	return grant.Policy
}

// reportClosed does not stall, since the policy may be on its way.
func reportClosed(field string, claimed claim, found target) (problems []error) {
	for _, group := range claimed.reachable {
		var missing access.Ports
		closedMembers := slices.DeleteFunc(slices.Clone(found.members), func(member access.Rules) bool {
			ports, isClosed := claimed.closed(member, group)
			missing = append(missing, ports...)
			return !isClosed
		})
		if len(closedMembers) == 0 {
			continue
		}
		what := found.name
		if len(closedMembers) < len(found.members) {
			what = "all of " + what
		}
		if len(missing) > 0 {
			what += " on " + missing.Merged().String()
		}
		problems = append(problems, broken(field, "no policy lets %s reach %s", quoted([]access.Group{group.Group}), what).About(found.name).
			WithFix("Give that access, or change the assertion"))
	}
	return problems
}
