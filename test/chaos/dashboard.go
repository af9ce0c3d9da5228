package chaos

import (
	"fmt"
	"math/rand/v2"

	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// meddling is one thing that a person could do in the dashboard.
type meddling struct {
	targetID, what string
	do             func() error
}

// meddle edits or deletes one of the operator's objects. No edit takes away what identifies an object:
// the operator could find that one again only if its id had reached status in time.
func (r *run) meddle(random *rand.Rand) string {
	var choices []meddling
	for _, choice := range r.meddlings(r.Account()) {
		if r.Bystanders[choice.targetID] == "" {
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

func (r *run) meddlings(account nb.Account) (all []meddling) {
	server := r.NetBird
	for _, group := range account.Groups {
		all = append(all, meddling{group.ID, "delete group " + group.Name, func() error { return r.ForceDeleteGroup(group.ID) }})
	}
	for _, key := range account.SetupKeys {
		all = append(all, editOrDelete(r, server.SetupKeys(), key.ID, key.Name, func(k *nb.SetupKey) { k.Revoked = true })...)
	}
	for _, network := range account.Networks {
		all = append(all, editOrDelete(r, server.Networks(), network.ID, network.Description, func(n *nb.Network) { n.Name = "edited" })...)
	}
	for _, router := range account.Routers {
		all = append(all, editOrDelete(r, server.Routers(router.NetworkID), router.ID, "router entry", func(e *nb.Router) { e.Enabled, e.Metric = false, 1 })...)
	}
	for _, resource := range account.Resources {
		all = append(all, editOrDelete(r, server.Resources(resource.NetworkID), resource.ID, resource.Description, func(res *nb.Resource) {
			res.Address, res.Groups, res.Enabled = "10.0.0.0/8", nil, !res.Enabled
		})...)
	}
	for _, zone := range account.Zones {
		all = append(all, editOrDelete(r, server.Zones(), zone.ID, zone.Name, func(z *nb.Zone) { z.Enabled = false })...)
		for _, record := range zone.Records {
			all = append(all, editOrDelete(r, server.Records(zone.ID), record.ID, record.Name, func(rec *nb.Record) { rec.TTL = 1 })...)
		}
	}
	for _, policy := range account.Policies {
		all = append(all, editOrDelete(r, server.Policies(), policy.ID, policy.Description, func(p *nb.Policy) {
			p.Enabled, p.SourcePostureChecks = true, nil
			p.Rules[0].Protocol, p.Rules[0].Ports, p.Rules[0].PortRanges = "all", nil, nil
		})...)
	}
	return all
}

func editOrDelete[T any](r *run, collection nb.Collection[T], id, name string, change func(*T)) []meddling {
	edit := func() error {
		_, err := collection.Edit(r.Ctx, id, change)
		return err
	}
	return []meddling{{id, "edit " + name, edit}, {id, "delete " + name, func() error { return collection.Delete(r.Ctx, id) }}}
}
