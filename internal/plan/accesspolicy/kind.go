package accesspolicy

import (
	"cmp"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
)

var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.AccessPolicy]{
	Info:    plan.Info{Workers: 4, Marks: account.Policies, LimitOrphan: limitOrphanedPolicy, Indexes: []*plan.Index{person.Policies}},
	Observe: plan.OneStep(planPolicy),
	HasIDs:  func(policy *v1alpha1.AccessPolicy) bool { return len(policy.Status.PolicyIDs) > 0 },
	Uses: func(u *plan.Usage, policy *v1alpha1.AccessPolicy) {
		for _, rule := range policy.Spec.Rules {
			if u.AddGroups(policy, destinationGroupsOf(rule)); rule.Bidirectional {
				u.AddGroups(policy, groupref.SourcesOf(rule))
				u.Groups = append(u.Groups, plan.Each(person.In(rule.From), person.Title)...)
			}
		}
	},
})

func limitOrphanedPolicy(o plan.Orphan) {
	policy, _ := o.Planner.View.Policies().Get(o.ID)
	if !policy.Grants() {
		return
	}
	rule, refusedGroups := permittedPartOf(o.Planner, policy.Rules[0])
	refusal := cmp.Or(o.Gone, refusedGroups)
	if refusal == nil {
		return
	}
	want := policy.PolicySettings
	if want.Enabled = o.Gone == nil && len(rule.Sources) > 0 && (len(rule.Destinations) > 0 || rule.DestinationResource != nil); want.Enabled {
		want.Rules = []netbird.Rule{rule}
	}
	o.Planner.Report(refusal)
	o.Planner.Write(account.Save(policy, policy.With(want)))
}
