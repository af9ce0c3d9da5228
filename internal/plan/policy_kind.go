package plan

import (
	"cmp"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// PolicyKind describes AccessPolicy.
var PolicyKind = NewKind(Descriptor[*v1alpha1.AccessPolicy]{
	Info:    Info{Workers: 4, Marks: account.Policies, LimitOrphan: limitOrphanedPolicy},
	Observe: planOnly(planPolicy),
	HasIDs:  func(policy *v1alpha1.AccessPolicy) bool { return len(policy.Status.PolicyIDs) > 0 },
	Uses: func(u *usage, policy *v1alpha1.AccessPolicy) {
		for _, rule := range policy.Spec.Rules {
			if u.addGroups(policy, destinationGroupsOf(rule)); rule.Bidirectional {
				u.addGroups(policy, sourcesOf(rule))
			}
		}
	},
})

func limitOrphanedPolicy(o Orphan) {
	policy, _ := o.p.view.Policies().Get(o.id)
	if !policy.Grants() {
		return
	}
	rule, refusedGroups := o.p.permittedPartOf(policy.Rules[0])
	refusal := cmp.Or(o.gone, refusedGroups)
	if refusal == nil {
		return
	}
	want := policy.PolicySettings
	if want.Enabled = o.gone == nil && len(rule.Sources) > 0 && (len(rule.Destinations) > 0 || rule.DestinationResource != nil); want.Enabled {
		want.Rules = []netbird.Rule{rule}
	}
	o.p.report(refusal)
	o.p.write(account.Save(policy, policy.With(want)))
}
