package accesspolicy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
)

func (a *policyPlanner) pendingAdoptions() ([]account.Policy, error) {
	return adoption.Request[account.Policy]{
		Noun: "policy", Collection: account.Policies, Rows: a.p.View.Policies(), Own: a.own, Adopted: &a.policy.Status.AdoptedIDs,
	}.Pending(a.p, adoption.IDs(a.policy))
}

// policyLikenesses go from the policy that needs no change to any.
var policyLikenesses = []func(netbird.Rule) string{
	func(rule netbird.Rule) string {
		return fmt.Sprint(rule.Protocol, rule.DestinationResource, rule.Destinations.Sorted(), rule.Sources.Sorted(), rule.Spans())
	},
	func(rule netbird.Rule) string {
		return fmt.Sprint(rule.Protocol, rule.DestinationResource, rule.Destinations.Sorted())
	},
	func(rule netbird.Rule) string { return rule.Protocol },
	func(netbird.Rule) string { return "" },
}

// reserveForAdoption returns, for each planned policy that is not paired yet, the policy that is to become it, if one is.
func (a *policyPlanner) reserveForAdoption(planned []plannedPolicy, paired []account.Policy) []account.Policy {
	reserved := make([]account.Policy, len(planned))
	pending, obstacle := a.pendingAdoptions()
	if len(pending) > 0 && len(a.unresolved) > 0 {
		obstacle = adoption.Waiting("policy", pending[0].ID, "all that the rules name exists and is permitted")
	}
	for _, likeness := range policyLikenesses {
		pending = slices.DeleteFunc(pending, func(policy account.Policy) bool {
			for i, wanted := range planned {
				if paired[i].ID == "" && reserved[i].ID == "" && len(policy.Rules) > 0 && likeness(policy.Rules[0]) == likeness(wanted.settings.Rules[0]) {
					reserved[i] = policy
					return true
				}
			}
			return false
		})
	}
	if obstacle == nil && len(pending) > 0 {
		obstacle = adoption.Surplus("policy", pending[0].ID, "every rule already has a NetBird policy")
	}
	if obstacle != nil {
		adoption.Hold(a.p, obstacle)
	}
	return reserved
}

// adopt comes after the creates: what one adopted policy gave may be spread over several.
func (a *policyPlanner) adopt(planned []plannedPolicy, reserved []account.Policy) {
	if len(a.p.Result.Changes) > 0 {
		return
	}
	for i, policy := range reserved {
		if policy.ID != "" {
			adoption.Adopt(a.p, a.saving(policy, planned[i].settingsFor(policy)))
		}
	}
}

// expireUnadopted ends the policies that the object had not got round to marking. An id that is gone does not hold up the others.
func (a *policyPlanner) expireUnadopted() {
	for _, id := range adoption.IDs(a.policy) {
		policy, found := a.p.View.Policies().Get(id)
		if !found || !policy.Marker.IsZero() || slices.Contains(plan.IDsOf(a.own), id) {
			continue
		}
		if obstacle := cmp.Or(adoption.Check(a.p.Allowed), adoption.AwaitListing(a.p, account.Policies)); obstacle != nil {
			a.foreign = obstacle
			return
		}
		a.own = append(a.own, policy)
	}
}
