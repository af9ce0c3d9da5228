package accesspolicy

import (
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// checkRouted refuses new access to an address that is routed only because it was in force.
func (a *policyPlanner) checkRouted(object *v1alpha1.NetworkResource, own []account.Resource) error {
	if !plan.Exists(object) || object.RouterKey().Namespace == object.Namespace || !slices.ContainsFunc(own, func(resource account.Resource) bool { return resource.Enabled }) {
		return nil
	}
	for _, text := range append([]string{object.Spec.Address}, object.Status.PermittedAddresses...) {
		if routed, err := address.Parse(text); err == nil {
			if exceeded := a.p.Allowed.Limits.CheckAddress(false, routed); tenancy.IsAbsent(exceeded) {
				return a.p.Allowed.Limit(exceeded)
			}
		}
	}
	return nil
}

// keepInForce sets aside the policies that give more than is permitted, where the permission is merely absent. They keep what
// the spec still asks for, and never gain. It returns what is left to converge.
func (a *policyPlanner) keepInForce(permitted []plannedPolicy) (planned []plannedPolicy, existing []account.Policy) {
	ungranted := slices.ContainsFunc(a.unresolved, tenancy.IsAbsent)
	awaitsObject := slices.ContainsFunc(a.unresolved, func(err error) bool { return errors.Is(err, groupref.ErrNoObject) })
	if len(a.own) == 0 || !ungranted && !awaitsObject {
		return permitted, a.own
	}
	asked := permitted
	if ungranted {
		assuming := *a
		a.p.Allowed.AssumesGranted = true
		asked = a.fanOut(assuming.resolveRules())
		a.p.Allowed.AssumesGranted = false
	}
	var heldParts []string
	existing = slices.DeleteFunc(slices.Clone(a.own), func(policy account.Policy) bool {
		held := a.hold(policy, permitted, asked, awaitsObject)
		if held {
			heldParts = append(heldParts, policy.Marker.Part)
		}
		return held
	})
	return slices.DeleteFunc(slices.Clone(permitted), func(wanted plannedPolicy) bool { return slices.Contains(heldParts, wanted.part) }), existing
}

// hold says whether a policy is one to set aside, and then plans what it loses.
func (a *policyPlanner) hold(policy account.Policy, permitted, asked []plannedPolicy, awaitsObject bool) (held bool) {
	inForce := policy
	if policy.Marker.Paused {
		inForce = policy.Pause(false)
	}
	if !inForce.Grants() {
		return false
	}
	kept, overlap := inForce.NarrowedTo(settingsOf(asked, inForce))
	allowed, isAllowed := inForce.NarrowedTo(settingsOf(permitted, inForce))
	switch {
	case overlap && isAllowed && kept.Equal(allowed.PolicySettings):
		return false
	case overlap:
	case awaitsObject && a.lacksPermission(policy):
		// Nothing would let it be made again when the object comes, so it keeps its rule while it is switched off.
		kept = policy.Pause(true).EndingBy(a.deadline())
	default:
		return false
	}
	if !a.endsByMarker(policy) && !policy.Equal(kept.PolicySettings) {
		a.save(policy, kept.PolicySettings)
	}
	return true
}

func settingsOf(planned []plannedPolicy, existing account.Policy) []netbird.PolicySettings {
	return plan.Each(planned, func(wanted plannedPolicy) netbird.PolicySettings { return wanted.settingsFor(existing) })
}

// lacksPermission judges a policy as NetBird has it, for when its objects are not there to ask.
func (a *policyPlanner) lacksPermission(policy account.Policy) bool {
	rule, limits := policy.Rules[0], a.p.Allowed.Limits
	if to := rule.DestinationResource; to != nil {
		// A marker does not say whether the resource was a Service's, so any may be an address.
		resource, _ := a.p.View.Resources().Get(to.ID)
		network, _ := a.p.View.Networks().Get(a.p.NetworkHolding(account.Resources, to.ID))
		return resource.Enabled && network.Marker.Namespace != limits.Namespace && !limits.LimitsAddresses()
	}
	return tenancy.IsAbsent(limits.CheckOthersGroup("")) && !a.p.Allowed.IsTrusted()
}
