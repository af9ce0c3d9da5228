// Package networkrouter plans a NetworkRouter.
package networkrouter

import (
	"cmp"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// planRouter plans a peer set, with a network that its peers route.
func planRouter(p *plan.Planner, router *v1alpha1.NetworkRouter, observed peerset.Observed, ranges observedRanges, agents observedAgents) {
	r := &routerPlanner{p: p, router: router, peers: peerset.New(p, observed, peerSetStatusOf(router.Status)), clusterRanges: ranges, agents: agents}
	switch {
	case plan.IsDeleting(router):
		r.finalize()
	case p.Input.Suspended:
		p.Report(r.peers.LeaveForbiddenGroups())
		r.leaveForbiddenPeers()
	case router.Spec.ExistingPeers != nil:
		r.useExistingPeers()
	default:
		r.reconcile()
	}
}

type routerPlanner struct {
	p             *plan.Planner
	router        *v1alpha1.NetworkRouter
	peers         *peerset.Planner
	clusterRanges observedRanges
	agents        observedAgents
	// existingGroups are the ids of those that existingPeers names, and may have.
	existingGroups []string
}

// reconcile goes on without NetBird, so that the pods can be scaled and updated during an outage.
func (r *routerPlanner) reconcile() {
	observed, spec := r.peers.Observed, r.router.Spec
	if err := cmp.Or(plan.CheckChild(observed.Deployment, r.router), plan.CheckChild(observed.Group, r.router)); err != nil {
		r.p.Report(err)
		return
	}
	adoptedEntry, stop := r.adopt()
	if stop {
		return
	}
	network, groupName := r.ensureNetwork(observed.Group)
	if groupName = cmp.Or(groupName, observed.Group.Spec.Name); groupName == "" {
		return
	}
	groupID := r.peers.ApplyGroup(groupName, spec.DeletionPolicy)
	r.router.Status.GroupID = cmp.Or(groupID, r.router.Status.GroupID)
	routable := network.ID != "" && groupID != ""
	if routable && adoptedEntry.ID == "" {
		r.ensureEntry(network, groupID)
	}
	r.runPods(r.peers.ApplyKey(groupID, spec.Groups, spec.DeletionPolicy))
	if routable && adoptedEntry.ID != "" {
		r.adoptEntry(network, adoptedEntry, groupID)
	}
	r.router.Status.ExistingPeerGroups = nil
	r.recordZoneAndRanges(network)
	r.warnOfAccount()
}

func (r *routerPlanner) recordZoneAndRanges(network account.Network) {
	var zoneErr error
	r.p.Part("status", func() {
		zoneErr = r.recordZone()
		r.recordRanges(network)
	})
	// The pods and the network do not need the zone.
	r.p.Result.Warnings = append(problem.List(zoneErr, problem.Unexplained), r.p.Result.Warnings...)
	if r.router.Spec.DNSZoneRef != nil {
		accountwarning.OldServer(r.p)
	}
}

func (r *routerPlanner) runPods(groupsHash string) {
	status := &r.router.Status
	pods := peerSetStatusOf(*status)
	if held := r.checkOldForwarder(); held != nil {
		r.p.Report(held)
		r.peers.RecordPods(&pods, "", true)
	} else if running := r.peers.RunPods(&pods, groupsHash, func(groupsHash string) (workload.Workload, error) {
		settings := r.p.Settings.Workload
		settings.UserSpace = r.agents.userSpace
		return workload.Build(r.router, settings, groupsHash)
	}); running != nil {
		status.Mode = running.Mode
	}
	status.Replicas, status.ReadyReplicas, status.ConnectedPeers = pods.Replicas, pods.ReadyReplicas, pods.ConnectedPeers
	status.Peers, status.FormerPeerIDs, status.Selector, status.RolledOut = pods.Peers, pods.FormerPeerIDs, pods.Selector, pods.RolledOut
	r.recordAgents()
}

// peerSetStatusOf copies the fields, which the released Go API has in the router's status itself.
func peerSetStatusOf(status v1alpha1.NetworkRouterStatus) v1alpha1.PeerSetStatus {
	return v1alpha1.PeerSetStatus{
		GroupID: status.GroupID, Replicas: status.Replicas, ReadyReplicas: status.ReadyReplicas, ConnectedPeers: status.ConnectedPeers,
		Peers: status.Peers, FormerPeerIDs: status.FormerPeerIDs, Selector: status.Selector, RolledOut: status.RolledOut,
	}
}

func (r *routerPlanner) recordZone() error {
	zone, err := dnsrecord.ZoneOf(r.p, r.router)
	if r.router.Spec.DNSZoneRef != nil && !r.p.View.IsCurrent(account.Zones) {
		return nil
	}
	r.router.Status.DNSZoneID, r.router.Status.DNSDomain = zone.ID, zone.Domain
	if zone.ID != "" && !zone.Enabled {
		err = problem.Waiting(v1alpha1.ReasonZoneDisabled, "zone %s is disabled in NetBird, so none of its names resolves", zone.Domain).WithFix("Enable it")
	}
	return err
}
