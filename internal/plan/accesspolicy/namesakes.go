package accesspolicy

import (
	"slices"
	"sync"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
)

func (a *policyPlanner) sourcesInUse(rule v1alpha1.AccessRule) groupref.IDsInUse {
	return a.inUse(rule, groupref.SourcesOf, func(policy account.Policy) []string { return policy.Rules[0].Sources })
}

func (a *policyPlanner) destinationsInUse(rule v1alpha1.AccessRule) groupref.IDsInUse {
	return a.inUse(rule, destinationGroupsOf, func(policy account.Policy) []string { return policy.Rules[0].Destinations })
}

func (a *policyPlanner) checksInUse(rule v1alpha1.AccessRule) groupref.IDsInUse {
	noGroups := func(v1alpha1.AccessRule) []v1alpha1.GroupReference { return nil }
	return a.inUse(rule, noGroups, func(policy account.Policy) []string { return policy.PostureChecks })
}

// inUse asks the rule's own policies first: a group of another rule that is given this one's name must not get
// its access. The others answer for a rule that is new or edited.
func (a *policyPlanner) inUse(rule v1alpha1.AccessRule, refsOf func(v1alpha1.AccessRule) []v1alpha1.GroupReference, idsIn func(account.Policy) []string) groupref.IDsInUse {
	return sync.OnceValue(func() [][]string {
		var terms, ofRule, ofOthers []string
		for _, opened := range openings(rule.Ports) {
			for _, to := range []destination{{}, {resource: &netbird.ResourceReference{}}} {
				terms = append(terms, sameRule(partOf(rule, to, opened)))
			}
		}
		for _, policy := range a.own {
			switch {
			case len(policy.Rules) == 0:
			case slices.Contains(terms, sameRule(policy.Marker.Part)):
				ofRule = append(ofRule, idsIn(policy)...)
			default:
				ofOthers = append(ofOthers, idsIn(policy)...)
			}
		}
		var allRefs []v1alpha1.GroupReference
		for _, each := range a.policy.Spec.Rules {
			allRefs = append(allRefs, refsOf(each)...)
		}
		return [][]string{groupref.WithoutPinned(a.p, ofRule, refsOf(rule)), ofRule, groupref.WithoutPinned(a.p, plan.Sorted(ofOthers), allRefs)}
	})
}

func destinationGroupsOf(rule v1alpha1.AccessRule) (refs []v1alpha1.GroupReference) {
	for _, to := range rule.To {
		if to.Group != nil {
			refs = append(refs, *to.Group)
		}
	}
	return refs
}
