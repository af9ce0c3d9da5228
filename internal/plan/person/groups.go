package person

import (
	"maps"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
)

const all = "*"

// Policies finds those that name a person. The access of every other kind goes through one.
var Policies = plan.NewIndex("namesPerson", &v1alpha1.AccessPolicy{}, plan.SpecChanged, func(policy *v1alpha1.AccessPolicy) []string {
	if len(namedBy(policy)) == 0 {
		return nil
	}
	return []string{all}
})

func namedBy(policy *v1alpha1.AccessPolicy) (emails []string) {
	for _, rule := range policy.Spec.Rules {
		emails = append(emails, In(rule.From)...)
	}
	return emails
}

// AnyToPlan is false in a cluster that names nobody, which then pays no request.
func AnyToPlan(in plan.Input) bool {
	return len(in.Cluster.Find(Policies, all))+len(in.Account.Groups().Find(account.OfPeople(in.Settings.Owner("", "", "")))) > 0
}

// PlanGroups plans the groups of all people. One that no policy asks for gains no device, and goes once nothing in NetBird uses it.
// It is found by its marker alone, so that holds after a crash or a rebuild too.
func PlanGroups(in plan.Input) plan.Result {
	return plan.WithoutObject(in, func(p *plan.Planner) {
		wanted, kept := wantedPeople(p), map[string]bool{}
		for _, group := range p.View.Groups().Find(account.OfPeople(p.Owner)) {
			email := group.Person()
			keepGroup(p, group, wanted[email] && !kept[email])
			kept[email] = true
		}
		for _, email := range slices.Sorted(maps.Keys(wanted)) {
			if !kept[email] {
				p.Write(account.Change{After: account.PersonGroup(p.Settings.ClusterName, email)})
			}
		}
	})
}

func wantedPeople(p *plan.Planner) map[string]bool {
	wanted := map[string]bool{}
	for _, policy := range plan.Find[*v1alpha1.AccessPolicy](p.Input.Cluster, Policies, all) {
		expiry := policy.Spec.ExpiresAt
		if plan.IsDeleting(policy) || policy.Spec.Suspend || expiry != nil && !p.Input.Now.Before(expiry.Time) {
			continue
		} else if expiry != nil {
			p.RunAgainAt(expiry.Time)
		}
		// The policy's own plan says what is wrong with it.
		asking := plan.NewPlanner(p.Input, policy)
		allowed, err := asking.PermissionsOf(policy.Namespace)
		for _, email := range namedBy(policy) {
			if err == nil && !wanted[email] && allowed.Check(account.PersonGroup(p.Settings.ClusterName, email), plan.AsSource) == nil {
				if _, err := Find(asking, email); err == nil {
					wanted[email] = true
				}
			}
		}
	}
	return wanted
}

func keepGroup(p *plan.Planner, group account.Group, wanted bool) {
	if !wanted {
		var goes bool
		p.Part("unused", func() {
			if len(p.View.Policies().Find(account.UsingGroup(group.ID))) == 0 && p.View.IsCurrent(account.Policies) {
				// What else uses it is the dashboard's, and keeps it.
				goes = groupref.Delete(p, group) == nil && len(p.Result.Changes) > 0
			}
		})
		if goes {
			return
		}
	}
	if !p.View.IsKnown(account.Users) {
		return
	}
	found, _ := Find(plan.NewPlanner(p.Input, p.Object), group.Person())
	members, devices := plan.IDsOf(p.View.Peers().Find(account.UsingGroup(group.ID))), found.Devices()
	change := account.Change{Before: group, After: group, RemovePeers: slices.DeleteFunc(slices.Clone(members), func(id string) bool { return slices.Contains(devices, id) })}
	if wanted {
		change.AddPeers = slices.DeleteFunc(devices, func(id string) bool { return slices.Contains(members, id) })
	}
	if len(change.AddPeers)+len(change.RemovePeers) > 0 {
		p.Write(change)
	} else if renamed, differs := group.WithCurrentMarker(); differs {
		p.Write(account.Change{Before: group, After: renamed, Cleanup: true})
	}
}
