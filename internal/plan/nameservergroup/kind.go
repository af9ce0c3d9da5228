package nameservergroup

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// Kind has one worker, so that two objects never find one name free at once.
var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.NameserverGroup]{
	Info:    plan.Info{OptionalResource: "nameservergroups", Marks: account.NameserverGroups, LimitOrphan: limitOrphan},
	Observe: plan.OneStep(planNameserverGroup),
	HasIDs:  func(group *v1alpha1.NameserverGroup) bool { return group.Status.NameserverGroupID != "" },
	Uses:    func(u *plan.Usage, group *v1alpha1.NameserverGroup) { u.AddAddresses(group.Spec.Domains...) },
})

func limitOrphan(o plan.Orphan) {
	row, _ := o.Planner.View.NameserverGroups().Get(o.ID)
	withdrawForbidden(o.Planner, row, o.Gone)
}

// withdrawForbidden is for one whose spec is not applied. It keeps its id, and is disabled if no domain is left.
func withdrawForbidden(p *plan.Planner, row account.NameserverGroup, refusals error) {
	permitted := row.NameserverSettings
	permitted.Enabled = permitted.Enabled && refusals == nil
	permitted.Domains = slices.DeleteFunc(slices.Clone(row.Domains), func(domain string) bool {
		refusal := plan.WithdrawingRefusal(checkDomain(p.Allowed, domain))
		refusals = errors.Join(refusals, refusal)
		return refusal != nil
	})
	if narrowed, revokes := account.Save(row, row.With(permitted)).Narrowed(); revokes {
		p.Report(refusals)
		p.Write(narrowed)
	}
}

// checkDomain asks for trust or an annotation, since whoever answers a domain's lookups can send its traffic anywhere.
func checkDomain(n plan.Permissions, domain string) error {
	parsed, _ := address.Parse(domain)
	exceeded := cmp.Or(n.Limits.CheckAddress(true, parsed), n.Limits.CheckAddress(false, parsed))
	if absent, isAbsent := errors.AsType[*tenancy.AbsentError](exceeded); isAbsent {
		absent.What = "answer the lookups for " + domain
	}
	return n.LimitUnlessTrusted(exceeded)
}
