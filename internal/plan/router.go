package plan

import (
	"cmp"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// planRouter plans a peer set, with a network that its peers route.
func planRouter(p *planner, router *v1alpha1.NetworkRouter, observed PeerSet, ranges observedRanges) {
	r := &routerPlanner{p: p, router: router, peers: newPeerSet(p, observed, peerSetStatusOf(router.Status)), clusterRanges: ranges}
	switch {
	case IsDeleting(router):
		r.finalize()
	case p.in.Suspended:
		p.report(r.peers.leaveForbiddenGroups())
	default:
		r.reconcile()
	}
}

type routerPlanner struct {
	p             *planner
	router        *v1alpha1.NetworkRouter
	peers         *peerSet
	clusterRanges observedRanges
}

// reconcile goes on without NetBird, so that the pods can be scaled and updated during an outage.
func (r *routerPlanner) reconcile() {
	observed, spec := r.peers.observed, r.router.Spec
	if err := cmp.Or(CheckChild(observed.Deployment, r.router), CheckChild(observed.Group, r.router)); err != nil {
		r.p.report(err)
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
	groupID := r.peers.applyGroup(groupName, spec.DeletionPolicy)
	r.router.Status.GroupID = cmp.Or(groupID, r.router.Status.GroupID)
	routable := network.ID != "" && groupID != ""
	if routable && adoptedEntry.ID == "" {
		r.ensureEntry(network, groupID)
	}
	r.runPods(r.peers.applyKey(groupID, spec.Groups, spec.DeletionPolicy))
	if routable && adoptedEntry.ID != "" {
		r.adoptEntry(network, adoptedEntry, groupID)
	}
	var zoneErr error
	r.p.part("status", func() {
		zoneErr = r.recordZone()
		r.recordRanges(network)
	})
	// The pods and the network do not need the zone.
	r.p.result.Warnings = append(problem.List(zoneErr, problem.Unexplained), r.p.result.Warnings...)
	r.warnOfAccount()
}

func (r *routerPlanner) runPods(groupsHash string) {
	status := &r.router.Status
	pods := peerSetStatusOf(*status)
	if held := r.checkOldForwarder(); held != nil {
		r.p.report(held)
		r.peers.recordPods(&pods, "", true)
	} else if running := r.peers.runPods(&pods, groupsHash, func(groupsHash string) (workload.Workload, error) {
		return workload.Build(r.router, r.p.settings.Workload, groupsHash)
	}); running != nil {
		status.Mode = running.Mode
	}
	status.Replicas, status.ReadyReplicas, status.ConnectedPeers = pods.Replicas, pods.ReadyReplicas, pods.ConnectedPeers
	status.Peers, status.FormerPeerIDs, status.Selector, status.RolledOut = pods.Peers, pods.FormerPeerIDs, pods.Selector, pods.RolledOut
}

// peerSetStatusOf copies the fields, which the released Go API has in the router's status itself.
func peerSetStatusOf(status v1alpha1.NetworkRouterStatus) v1alpha1.PeerSetStatus {
	return v1alpha1.PeerSetStatus{
		GroupID: status.GroupID, Replicas: status.Replicas, ReadyReplicas: status.ReadyReplicas, ConnectedPeers: status.ConnectedPeers,
		Peers: status.Peers, FormerPeerIDs: status.FormerPeerIDs, Selector: status.Selector, RolledOut: status.RolledOut,
	}
}

func (r *routerPlanner) recordZone() error {
	zone, err := r.p.zoneOf(r.router)
	if r.router.Spec.DNSZoneRef != nil && !r.p.view.IsCurrent(account.Zones) {
		return nil
	}
	r.router.Status.DNSZoneID, r.router.Status.DNSDomain = zone.ID, zone.Domain
	if zone.ID != "" && !zone.Enabled {
		err = problem.Waiting(v1alpha1.ReasonZoneDisabled, "zone %s is disabled in NetBird, so none of its names resolves", zone.Domain).WithFix("Enable it")
	}
	return err
}

// zoneOf returns the zone that a router's dnsZoneRef matches, or none if it has no dnsZoneRef.
func (p *planner) zoneOf(router *v1alpha1.NetworkRouter) (account.Zone, error) {
	if router.Spec.DNSZoneRef == nil {
		return account.Zone{}, nil
	}
	name := router.Spec.DNSZoneRef.Name
	switch matches := p.view.Zones().Matching(name); len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		p.rereadForMissing(account.Zones)
		return account.Zone{}, problem.Waiting(v1alpha1.ReasonZoneNotFound,
			"no zone in NetBird has the domain or the name %q, which is the dnsZoneRef of %s", name, Describe(router)).WithFix("Declare a DNSZone for it")
	default:
		if zone, found := keepInUse(p, "zones", name, matches, router.Status.DNSZoneID); found {
			return zone, nil
		}
		return account.Zone{}, problem.Stalled(v1alpha1.ReasonAmbiguousName, "%d zones in NetBird match %q, the dnsZoneRef of %s", len(matches), name, Describe(router)).
			WithFix("Give the exact domain")
	}
}
