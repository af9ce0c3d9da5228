package networkrouter

import (
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const withoutPods = "The peers run elsewhere and have no agent, so open connections outlast their access, deadlines need the operator, and there is no connection log and no metrics"

// useExistingPeers points the network's router entry at groups that are someone else's. Their ids never go where those of the
// pods' group do, since that group is deleted with its peers.
func (r *routerPlanner) useExistingPeers() {
	unresolved := r.resolveExistingGroups()
	if r.p.ReportIfViewCurrent(unresolved); r.router.Spec.WorkloadOverride != nil && r.router.Spec.WorkloadOverride.PodTemplate != nil {
		// The CRD's rules cannot see this field.
		r.p.Report(problem.Invalid("spec.workloadOverride", "a router with existingPeers runs no pods").WithFix("Remove it"))
	}
	adoptedEntry, stop := r.adopt()
	if stop {
		return
	}
	network, _ := r.ensureNetwork(r.peers.Observed.Group)
	switch {
	case network.ID == "":
		r.narrowEntries(r.existingGroups)
		return
	case adoptedEntry.ID != "" && (unresolved != nil || len(r.existingGroups) == 0):
		r.p.Report(adoption.Waiting("router entry", adoptedEntry.ID, "spec.existingPeers.groups can be carried out"))
	case adoptedEntry.ID != "" && !adoptedEntry.Equal(r.wantedEntry(adoptedEntry, r.existingGroups...).RouterSettings):
		adoption.Adopt(r.p, account.Save(adoptedEntry, r.wantedEntry(adoptedEntry, r.existingGroups...)).In(network.ID))
	case len(r.existingGroups) > 0:
		r.keepEntry(network, r.existingGroups, r.podGroupIDs(network)...)
	default:
		r.deleteEntries(network)
	}
	r.router.Status.Agent = &v1alpha1.RouterAgentStatus{Message: withoutPods}
	r.removePods(network)
	r.p.Part("peers", func() { r.judgeExistingPeers(network) })
	r.recordZoneAndRanges(network)
	accountwarning.TokenExpiry(r.p)
}

// resolveExistingGroups takes the permission of opening a group up: its peers get the network's traffic, and pass it on.
func (r *routerPlanner) resolveExistingGroups() (problems error) {
	var inForce []string
	if networks, _ := NetworksOf(r.p, r.router); len(networks) > 0 {
		inForce = networks[0].Marker.PeerGroups
	}
	r.p.DependOnGroups()
	r.p.Remembered, r.p.InUse = &r.router.Status.ExistingPeerGroups, func() (_, written []string) { return nil, inForce }
	ids, unresolved := groupref.ResolveAll(r.p, r.router.Spec.ExistingPeers.Groups, plan.AsMember|plan.AsOpened)
	r.existingGroups = slices.DeleteFunc(groupref.KeepUnlisted(r.p, ids, inForce, unresolved), func(id string) bool {
		group, _ := r.p.View.Groups().Get(id)
		var unfit error
		if group.Name == netbird.AllGroup {
			unfit = problem.Invalid("spec.existingPeers.groups", "All would have every laptop route the network").WithFix("Put the routing peers in a group of their own")
		} else if r.p.RouterBehind(group) == r.p.Owner {
			unfit = problem.Invalid("spec.existingPeers.groups", "group %q is that of this router's own pods, and goes with them", groupref.NameOf(r.p, id))
		}
		problems = errors.Join(problems, unfit)
		return unfit != nil
	})
	return errors.Join(unresolved, problems)
}

// markedPeerGroups changes only once the entry has, so that the marker finds it at any moment.
func (r *routerPlanner) markedPeerGroups(network account.Network) []string {
	if slices.ContainsFunc(entriesFor(r.p, network.Marker.PeerGroups), func(entry account.Router) bool { return r.p.NetworkHolding(account.Routers, entry.ID) == network.ID }) {
		return network.Marker.PeerGroups
	}
	return r.existingGroups
}

// narrowEntries takes out the groups that are not among those given, where nothing else may be written.
func (r *routerPlanner) narrowEntries(permitted []string) {
	networks, _ := NetworksOf(r.p, r.router)
	for _, network := range networks {
		for _, entry := range entriesFor(r.p, network.Marker.PeerGroups) {
			if r.p.NetworkHolding(account.Routers, entry.ID) != network.ID {
				continue
			}
			narrowed := entry
			switch narrowed.PeerGroups = entry.PeerGroups.Common(permitted); {
			case len(narrowed.PeerGroups) == len(entry.PeerGroups), !r.p.MayOnlyRevoke() && !r.p.Input.Suspended:
			case len(narrowed.PeerGroups) == 0:
				r.p.Write(account.Delete(entry).In(network.ID))
			default:
				r.p.Write(account.Save(entry, narrowed).In(network.ID))
			}
		}
	}
}

// leaveForbiddenPeers is for a suspended router, whose spec is not applied.
func (r *routerPlanner) leaveForbiddenPeers() {
	if len(r.router.Status.ExistingPeerGroups) == 0 {
		return
	}
	r.p.Remembered = &r.router.Status.ExistingPeerGroups
	ids := plan.Each(r.router.Status.ExistingPeerGroups, func(group v1alpha1.NamedGroup) string { return group.ID })
	if permitted, refusals := groupref.KeepPermitted(r.p, ids, plan.AsMember|plan.AsOpened); refusals != nil {
		r.p.Report(refusals)
		r.narrowEntries(permitted)
	}
}

func (r *routerPlanner) deleteEntries(network account.Network) {
	own, known := r.ownEntries(network, r.podGroupIDs(network)...)
	for _, entry := range own {
		r.p.Write(account.Delete(entry).In(network.ID))
	}
	if known && len(own) == 0 {
		r.router.Status.RoutingPeerID = ""
	}
}

func (r *routerPlanner) podGroups(networks ...account.Network) []account.Group {
	ids := []string{r.router.Status.GroupID}
	for _, network := range networks {
		ids = append(ids, network.Marker.GroupID)
	}
	return slices.DeleteFunc(r.p.PeerGroupsOf(r.p.Owner, ids...), networkegress.IsEgressGroup)
}

func (r *routerPlanner) podGroupIDs(network account.Network) []string {
	return plan.IDsOf(r.podGroups(network))
}

// removePods is for a router that had some. They go once the entry no longer names them.
func (r *routerPlanner) removePods(network account.Network) {
	observed, groups, status := r.peers.Observed, r.podGroups(network), &r.router.Status
	hadPods := len(groups)+len(observed.Pods) > 0 || plan.Exists(observed.Deployment) || plan.Exists(observed.Key) || plan.Exists(observed.Group)
	if hadPods && !r.p.InStages("pods",
		func() error { return r.peers.RemovePodsAndPeers(groups) }, r.peers.RemoveExtras, r.peers.RemoveKey, func() error { return r.peers.RemoveGroups(groups) },
	) {
		return
	}
	status.GroupID, status.Mode, status.Selector, status.RolledOut = "", "", "", ""
	status.Replicas, status.ReadyReplicas, status.Peers, status.FormerPeerIDs = 0, 0, nil, nil
}

// judgeExistingPeers counts the peers of the dashboard's entries too, since they route all the same.
func (r *routerPlanner) judgeExistingPeers(network account.Network) {
	connected, known := map[string]bool{}, map[string]bool{}
	for _, child := range r.p.View.Children().Find(account.Inside(network.ID)) {
		entry, _ := r.p.View.Routers().Get(child.ID)
		for _, peer := range PeersOf(r.p.View, entry) {
			if known[peer.ID] = true; peer.Connected && !peer.ApprovalRequired && !peer.LoginExpired {
				connected[peer.ID] = true
			}
		}
	}
	if !r.p.View.IsComplete() || r.p.WroteInThisPass() && !r.p.View.IsKnown(account.Peers) {
		return
	}
	r.router.Status.ConnectedPeers = int32(len(connected))
	switch {
	case len(connected) > 0:
		if r.p.Succeed(v1alpha1.ReasonReconciled, "%d of %d existing peers connected", len(connected), len(known)); len(connected) < len(known) {
			r.p.Warn(v1alpha1.ReasonDegraded, "only %d of %d peers are connected", len(connected), len(known))
		}
		return
	case len(known) > 0:
		r.p.Report(problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "NetBird shows none of the %d existing peers as connected", len(known)).WithFix("Check netbird status on them"))
	case len(r.existingGroups) > 0:
		r.p.Report(problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "no peer routes the network").WithFix("Put a machine in one of spec.existingPeers.groups"))
	case len(r.router.Spec.ExistingPeers.Groups) > 0:
		r.p.Report(problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "no peer routes the network"))
	default:
		r.p.Report(problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "no peer routes the network").WithFix("List spec.existingPeers.groups, or give the network a routing peer in the dashboard"))
	}
	r.p.RereadForMissing(account.Peers)
}

// PeersOf returns those that an entry has route, and so none if it is disabled.
func PeersOf(view *account.Snapshot, entry account.Router) (peers []account.Peer) {
	if !entry.Enabled {
		return nil
	}
	if peer, found := view.Peers().Get(entry.Peer); found {
		peers = append(peers, peer)
	}
	for _, id := range entry.PeerGroups {
		peers = append(peers, view.Peers().Find(account.UsingGroup(id))...)
	}
	return peers
}
