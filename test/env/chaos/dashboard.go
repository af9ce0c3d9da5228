package chaos

import (
	"fmt"
	"math/rand/v2"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// dashboardChange is one thing that a person could do in the dashboard.
type dashboardChange struct {
	targetID, what string
	do             func() error
}

// changeInDashboard edits or deletes one of the operator's objects. No edit takes away what identifies an object:
// the operator could find that one again only if its id had reached status in time.
func (r *run) changeInDashboard(random *rand.Rand) string {
	var choices []dashboardChange
	for _, choice := range r.dashboardChanges(r.Account()) {
		if r.Foreign[choice.targetID] == "" {
			choices = append(choices, choice)
		}
	}
	if len(choices) == 0 {
		return "find nothing to edit in the dashboard"
	}
	choice := pick(random, choices...)
	// The operator is at work too, so NetBird may rightly refuse.
	return fmt.Sprintf("dashboard: %s %s (error: %v)", choice.what, choice.targetID, choice.do())
}

func (r *run) dashboardChanges(account netbirdserver.Account) (all []dashboardChange) {
	server := r.NetBird
	for _, group := range account.Groups {
		all = append(all, dashboardChange{group.ID, "delete group " + group.Name, func() error { return r.ForceDeleteGroup(group.ID) }})
	}
	for _, key := range account.SetupKeys {
		all = append(all, editOrDelete(r, server.SetupKeys(), key.ID, key.Name, func(k *netbirdserver.SetupKey) { k.Revoked = true })...)
	}
	for _, network := range account.Networks {
		all = append(all, editOrDelete(r, server.Networks(), network.ID, network.Description, func(n *netbirdserver.Network) { n.Name = "edited" })...)
	}
	for _, router := range account.Routers {
		all = append(all, editOrDelete(r, server.Routers(router.NetworkID), router.ID, "router entry", func(e *netbirdserver.Router) { e.Enabled, e.Metric = false, 1 })...)
	}
	for _, resource := range account.Resources {
		all = append(all, editOrDelete(r, server.Resources(resource.NetworkID), resource.ID, resource.Description, func(res *netbirdserver.Resource) {
			res.Address, res.Groups, res.Enabled = "10.0.0.0/8", nil, !res.Enabled
		})...)
	}
	for _, zone := range account.Zones {
		all = append(all, editOrDelete(r, server.Zones(), zone.ID, zone.Name, func(z *netbirdserver.Zone) { z.Enabled = false })...)
		for _, record := range zone.Records {
			all = append(all, editOrDelete(r, server.Records(zone.ID), record.ID, record.Name, func(rec *netbirdserver.Record) { rec.TTL = 1 })...)
		}
	}
	for _, policy := range account.Policies {
		all = append(all, editOrDelete(r, server.Policies(), policy.ID, policy.Description, func(p *netbirdserver.Policy) {
			p.Enabled, p.SourcePostureChecks = true, nil
			p.Rules[0].Protocol, p.Rules[0].Ports, p.Rules[0].PortRanges = "all", nil, nil
		})...)
	}
	return all
}

func editOrDelete[T any](r *run, collection netbirdserver.Collection[T], id, name string, change func(*T)) []dashboardChange {
	edit := func() error {
		_, err := collection.Edit(r.Ctx, id, change)
		return err
	}
	return []dashboardChange{{id, "edit " + name, edit}, {id, "delete " + name, func() error { return collection.Delete(r.Ctx, id) }}}
}
