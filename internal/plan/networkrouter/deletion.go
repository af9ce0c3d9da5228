package networkrouter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// finalize finds everything from markers, so it works without status and without the children.
func (r *routerPlanner) finalize() {
	networks, err := NetworksOf(r.p, r.router)
	if err != nil {
		// Every id in status is another's, and the children's are too.
		return
	}
	groups := r.podGroups(networks...)
	// The pods run for as long as the network routes anything, and obey the limits meanwhile.
	if !r.p.InStages("resources", func() error { return r.awaitResources(networks, groups) }) {
		r.p.Report(r.peers.LeaveForbiddenGroups())
		return
	}
	r.p.InStages("removal",
		func() error { return r.peers.RemovePodsAndPeers(groups) },
		func() error { return r.removeEntries(networks, groups) },
		r.peers.RemoveKey,
		func() error { return r.peers.RemoveGroups(groups) },
		func() error { return r.removeNetworks(networks) },
	)
}

func (r *routerPlanner) awaitResources(networks []account.Network, groups []account.Group) error {
	for _, network := range networks {
		if entries, known := r.ownEntries(network, plan.IDsOf(groups)...); known {
			if err := r.checkEmpty(network, plan.IDsOf(entries)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeEntries comes after the peers. Under foreground deletion the entry is what keeps the group,
// and only the group tells which peers are ours.
func (r *routerPlanner) removeEntries(networks []account.Network, groups []account.Group) error {
	for _, network := range networks {
		entries, _ := r.ownEntries(network, plan.IDsOf(groups)...)
		for _, entry := range entries {
			r.p.Write(account.Delete(entry).In(network.ID))
		}
	}
	return nil
}

func (r *routerPlanner) removeNetworks(networks []account.Network) (blocked error) {
	for _, network := range networks {
		blocked = errors.Join(blocked, r.deleteNetwork(network))
	}
	return blocked
}

func (r *routerPlanner) deleteNetwork(network account.Network) error {
	blocked := r.checkEmpty(network, nil)
	if blocked == nil {
		// NetBird would delete with the network whatever anyone has put in it since the last poll.
		r.p.Write(account.Change{Before: network, Confirm: account.Networks})
	}
	return blocked
}

// checkEmpty names what a network holds besides the given router entries.
func (r *routerPlanner) checkEmpty(network account.Network, ownEntries []string) error {
	others := slices.DeleteFunc(plan.IDsOf(r.p.View.Children().Find(account.Inside(network.ID))), func(id string) bool { return slices.Contains(ownEntries, id) })
	if len(others) == 0 {
		return nil
	}
	// A few are enough to name, and watching thousands would wake this router for each.
	const inspected = 50
	var blockers []string
	for _, id := range others[:min(len(others), inspected)] {
		resource, isResource := r.p.View.Resources().Get(id)
		_, isEntry := r.p.View.Routers().Get(id)
		switch {
		case isEntry:
			blockers = append(blockers, "router entry "+id)
		case !isResource:
			raced := problem.Raced("network %q changed while it was being read", network.Name)
			r.p.Invalidate(raced, account.Networks, account.Routers, account.Resources)
			return raced
		case !r.p.IsDeclared(resource.Marker):
			blockers = append(blockers, fmt.Sprintf("resource %q", resource.Name))
		}
	}
	if len(blockers) > 0 {
		return plan.BlockedBy(fmt.Sprintf("network %q", network.Name), blockers)
	}
	return problem.Progressing(v1alpha1.ReasonDeleting, "waiting for the NetworkResources to leave network %q", network.Name)
}
