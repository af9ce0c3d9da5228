// Package accesspolicy plans an AccessPolicy.
package accesspolicy

import (
	"errors"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func planPolicy(p *plan.Planner, policy *v1alpha1.AccessPolicy) {
	a := &policyPlanner{p: p, policy: policy}
	a.own, a.foreign = adoption.OwnedRows("policy", p.View.Policies(), p.Owner, policy.Status.PolicyIDs)
	expiry := policy.Spec.ExpiresAt
	switch {
	case plan.IsDeleting(policy):
		a.deleteAll()
		return
	case expiry != nil && !p.Input.Now.Before(expiry.Time):
		a.expire(expiry.Time)
		return
	case expiry != nil:
		p.Result.RevokeAt = expiry.Time
		defer accountwarning.OutlastsToken(p, expiry.Time)
	}
	switch {
	case a.foreign != nil:
		p.ReportIfViewCurrent(a.foreign)
	case p.Input.Suspended:
		a.enforce()
	default:
		a.reconcile()
	}
}

type policyPlanner struct {
	p      *plan.Planner
	policy *v1alpha1.AccessPolicy
	// own are our policies in NetBird, those in use first. Foreign is a problem if status names another's.
	own     []account.Policy
	foreign error
	// unresolved are the references that were left out.
	unresolved []error
}

func (a *policyPlanner) reconcile() {
	a.record()
	rules := a.resolveRules()
	tooLarge := checkFanOut(rules)
	a.p.Report(tooLarge)
	a.p.ReportIfViewCurrent(a.unresolved...)
	a.p.Input.RevokeOnly = a.p.Input.RevokeOnly || tooLarge != nil
	switch {
	case len(a.own) == 0 && tooLarge != nil, len(a.own) > 0 && !a.p.View.KnowsGroupsInUse():
	case slices.ContainsFunc(rules, func(rule resolvedRule) bool { return rule.resourcesUnknown }):
		a.narrowToRules(rules)
	default:
		a.converge(a.keepInForce(a.fanOut(rules)))
	}
}

// deadline is in Unix seconds, or zero. It goes in the markers, so that a policy ends without its object too.
func (a *policyPlanner) deadline() int64 {
	if a.policy.Spec.ExpiresAt == nil {
		return 0
	}
	return a.policy.Spec.ExpiresAt.Unix()
}

func (a *policyPlanner) fanOut(rules []resolvedRule) []plannedPolicy {
	return fanOut(account.Marker{Owner: a.p.Owner, ExpiresAt: a.deadline()}, a.p.Settings.ClusterName+"/"+a.policy.Namespace+"/"+a.policy.Name, rules)
}

// endsByMarker is for a policy whose deadline the spec cannot move. It says whether that has passed.
func (a *policyPlanner) endsByMarker(policy account.Policy) (ended bool) {
	if policy.Marker.ExpiresAt == 0 {
		return false
	}
	at := time.Unix(policy.Marker.ExpiresAt, 0)
	if !a.p.Input.Now.Before(at) {
		a.p.Write(account.Delete(policy))
		return true
	}
	a.p.Result.RevokeAt = plan.Earliest(a.p.Result.RevokeAt, at)
	return false
}

// converge makes the existing policies the planned ones.
func (a *policyPlanner) converge(planned []plannedPolicy, existing []account.Policy) {
	parts, byDestination := make([]string, len(planned)), map[string][]plannedPolicy{"": planned}
	for i, wanted := range planned {
		to := sameDestination(wanted.part)
		parts[i], byDestination[to] = wanted.part, append(byDestination[to], wanted)
	}
	// The empty likeness is for a policy whose marker was removed in the dashboard.
	paired, leftover := adoption.PairUp(parts, existing, func(policy account.Policy) string { return policy.Marker.Part }, sameTarget, func(string) string { return "" })
	reserved := a.reserveForAdoption(planned, paired)
	for _, policy := range leftover {
		if !a.narrow(policy, byDestination) {
			a.p.Write(account.Delete(policy))
		}
	}
	for i, wanted := range planned {
		if policy := paired[i]; policy.ID != "" && !policy.Equal(wanted.settingsFor(policy)) && !a.narrow(policy, byDestination) {
			a.update(policy, wanted.settingsFor(policy))
		}
	}
	// Nothing new is given while something that the spec has dropped is still in force.
	if slices.ContainsFunc(a.p.Result.Changes, func(change account.Change) bool { return change.Revokes() && change.Before.(account.Policy).Grants() }) {
		return
	}
	for i, wanted := range planned {
		if paired[i].ID == "" && reserved[i].ID == "" && wanted.settings.Enabled {
			a.save(account.Policy{}, wanted.settings)
		}
	}
	a.adopt(planned, reserved)
}

// narrow keeps of a policy what any rule still gives, while the policies that should replace it cannot be made.
// The empty destination, that of a policy without a marker, has all the planned ones.
func (a *policyPlanner) narrow(existing account.Policy, byDestination map[string][]plannedPolicy) (kept bool) {
	if !a.p.MayOnlyRevoke() || !existing.Grants() {
		return false
	}
	narrowed, kept := existing.NarrowedTo(settingsOf(byDestination[sameDestination(existing.Marker.Part)], existing))
	if kept {
		a.p.Write(account.Save(existing, narrowed))
	}
	return kept
}

func (a *policyPlanner) update(existing account.Policy, want netbird.PolicySettings) {
	if rule := &want.Rules[0]; rule.DestinationResource == nil && len(rule.Destinations) == 0 {
		// The policy is disabled until its groups are back. After an edit, the old ones may not be named any more.
		if wanted := existing.With(want).Marker; existing.Marker.Owner != wanted.Owner || existing.Marker.Part != wanted.Part || len(existing.Rules) == 0 || len(existing.Rules[0].Destinations) == 0 {
			a.p.Write(account.Delete(existing))
			return
		}
		rule.Destinations = existing.Rules[0].Destinations
	}
	if !existing.Equal(want) {
		a.save(existing, want)
	}
}

// attachedRecently is how long checks that we have just attached count as being there.
const attachedRecently = 5 * time.Second

func (a *policyPlanner) save(existing account.Policy, want netbird.PolicySettings) {
	a.p.Write(a.saving(existing, want))
}

// saving guards against NetBird dropping a check that has just been deleted. NetBird does not
// delete one that is in use, so new checks are attached while the policy is disabled.
func (a *policyPlanner) saving(existing account.Policy, want netbird.PolicySettings) account.Change {
	var confirm account.Collection
	switch {
	case !want.Enabled, len(want.PostureChecks) == 0:
	case !want.PostureChecks.Within(existing.PostureChecks):
		want.Enabled = false
	case existing.Enabled || a.p.Input.Now.Sub(a.p.Input.History.WroteAt) > attachedRecently:
		// Since the last poll, someone may have taken a check off the policy and deleted it.
		confirm = account.PostureChecks
	}
	change := account.Save(existing, existing.With(want))
	change.Confirm = confirm
	return change
}

// narrowToRules is for when the resources have never been listed. A rule stands for a policy's resource unless status shows that it names others.
func (a *policyPlanner) narrowToRules(rules []resolvedRule) {
	for _, policy := range a.own {
		if !policy.Grants() || a.endsByMarker(policy) {
			continue
		}
		possible, resource := slices.Clone(rules), policy.Rules[0].DestinationResource
		for i, rule := range possible {
			if resource != nil && rule.resourcesUnknown && (slices.Contains(rule.lastResources, "") || slices.Contains(rule.lastResources, resource.ID)) {
				possible[i].destinations = []destination{{resource: resource}}
			}
		}
		kept, overlap := policy.NarrowedTo(settingsOf(a.fanOut(possible), policy))
		if kept.Enabled = overlap; !policy.Equal(kept.PolicySettings) {
			a.save(policy, kept.PolicySettings)
		}
	}
}

func (a *policyPlanner) replaceRule(policy account.Policy, rule netbird.Rule) {
	want := policy.PolicySettings
	want.Rules, want.Enabled = []netbird.Rule{rule}, len(rule.Sources) > 0
	a.save(policy, want)
}

func (a *policyPlanner) record() {
	if !a.p.View.IsKnown(account.Policies) {
		return
	}
	status := &a.policy.Status
	status.PolicyIDs, status.EnabledPolicies = plan.Sorted(plan.IDsOf(a.own)), 0
	var sources []string
	for _, policy := range a.own {
		if policy.Grants() {
			status.EnabledPolicies++
			for _, rule := range policy.Rules {
				sources = append(sources, rule.Sources...)
			}
		}
	}
	a.recordSources(plan.Sorted(sources))
}

// recordSources is for those who have no token to ask NetBird with. No plan waits for the groups because of it.
func (a *policyPlanner) recordSources(ids []string) {
	view := a.p.View.Aside()
	if !view.IsKnown(account.Groups) {
		a.policy.Status.Sources = slices.DeleteFunc(slices.Clone(a.policy.Status.Sources), func(source v1alpha1.SourceStatus) bool { return !slices.Contains(ids, source.ID) })
		return
	}
	a.policy.Status.Sources = nil
	for _, id := range ids {
		if group, found := view.Groups().Get(id); found {
			a.policy.Status.Sources = append(a.policy.Status.Sources, v1alpha1.SourceStatus{ID: id, Name: group.Title(), HasPeers: bool(group.HasPeers)})
		}
	}
}

func (a *policyPlanner) deleteAll() {
	for _, policy := range a.own {
		a.p.Write(account.Delete(policy))
	}
}

// expire deletes the policies. Status says Expired only once a listing made afterwards shows none.
func (a *policyPlanner) expire(at time.Time) {
	a.expireUnadopted()
	a.deleteAll()
	gone := len(a.own) == 0 && a.foreign == nil
	if gone && plan.ConditionOf(a.policy, v1alpha1.ReadyCondition).Reason != v1alpha1.ReasonExpired {
		gone = a.p.View.Require(account.Policies, at) && a.p.View.Require(account.Policies, a.p.Input.History.WroteAt)
	}
	if !gone {
		a.p.Report(problem.Waiting(v1alpha1.ReasonExpiring, "expiresAt has passed, but the policies may still be in NetBird"), a.foreign)
		return
	}
	a.record()
	a.p.Succeed(v1alpha1.ReasonExpired, "expiresAt has passed, and the policies are gone from NetBird")
}

// enforce takes from a suspended object's policies the groups that its namespace may no longer use. Their deadline can only come closer.
func (a *policyPlanner) enforce() {
	if a.p.WroteInThisPass() {
		a.record()
	}
	for _, policy := range a.own {
		if a.endsByMarker(policy) {
			a.p.Report(problem.Stalled(v1alpha1.ReasonSuspended, "access has ended at the expiresAt from before the suspension").WithFix("Resume the object to apply the new one"))
			continue
		}
		if !policy.Grants() {
			continue
		}
		rule, refusals := permittedPartOf(a.p, policy.Rules[0])
		a.p.Report(refusals)
		switch ending := policy.EndingBy(a.deadline()); {
		case refusals == nil && ending.Description != policy.Description:
			a.p.Write(account.Save(policy, ending))
		case refusals == nil:
		case rule.DestinationResource == nil && len(rule.Destinations) == 0:
			a.p.Write(account.Delete(policy))
		default:
			a.replaceRule(policy, rule)
		}
	}
}

// permittedPartOf returns a rule without the groups that the namespace may no longer use.
func permittedPartOf(p *plan.Planner, rule netbird.Rule) (_ netbird.Rule, refusals error) {
	var refusedSources, refusedDestinations error
	rule.Sources, refusedSources = groupref.KeepPermitted(p, rule.Sources, sourceUse(rule.Bidirectional)&^plan.AsOpened)
	rule.Destinations, refusedDestinations = groupref.KeepPermitted(p, rule.Destinations, plan.AsMember)
	return rule, errors.Join(refusedSources, refusedDestinations)
}
