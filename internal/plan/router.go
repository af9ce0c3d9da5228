package plan

import (
	"cmp"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/problem"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// NetworkRouter plans a NetworkRouter: a peer set, with a network that its peers route.
func NetworkRouter(in Input, router v1alpha1.NetworkRouter, observed PeerSet) (Result, v1alpha1.NetworkRouterStatus) {
	result := run(in, &router, func(p *planner) {
		r := &routerPlanner{p: p, router: &router, peers: &peerSet{
			p: p, name: names.RouterChild(router.Name), observed: observed, knownPeers: knownPeers(router.Status.Peers, router.Status.FormerPeerIDs),
		}}
		switch {
		case IsDeleting(&router):
			r.finalize()
		case in.Suspended:
			p.report(r.peers.leaveForbiddenGroups())
		default:
			r.reconcile()
		}
	})
	return result, router.Status
}

type routerPlanner struct {
	p      *planner
	router *v1alpha1.NetworkRouter
	peers  *peerSet
}

// reconcile goes on without NetBird, so that the pods can be scaled and updated during an outage.
func (r *routerPlanner) reconcile() {
	observed, spec := r.peers.observed, r.router.Spec
	if err := cmp.Or(CheckChild(observed.Deployment, r.router), CheckChild(observed.Group, r.router)); err != nil {
		r.p.report(err)
		return
	}
	network, groupName := r.ensureNetwork(observed.Group)
	if groupName = cmp.Or(groupName, observed.Group.Spec.Name); groupName == "" {
		return
	}
	groupID := r.peers.applyGroup(groupName, spec.DeletionPolicy)
	r.router.Status.GroupID = cmp.Or(groupID, r.router.Status.GroupID)
	if network.ID != "" && groupID != "" {
		r.ensureEntry(network, groupID)
	}
	r.runPods(r.peers.applyKey(groupID, spec.Groups, spec.DeletionPolicy))
	r.recordZone()
	r.warnOfAccount()
}

// runPods applies the workload and reports on it. Without a digest of the groups, running pods keep theirs.
func (r *routerPlanner) runPods(groupsHash string) {
	deployment := r.peers.observed.Deployment
	groupsHash = cmp.Or(groupsHash, deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation])
	desired, err := workload.Build(r.router, r.p.settings.Workload, groupsHash)
	var current bool
	switch {
	case err != nil:
		err = problem.Stalled(v1alpha1.ReasonInvalidOverride, "%w", err)
	case groupsHash == "":
		err = problem.Progressing(v1alpha1.ReasonWaitingForChild, "the pods wait for their setup key")
	default:
		current, err = r.peers.applyWorkload(desired)
	}
	if r.p.report(err); problem.Is(err, v1alpha1.ReasonInvalidOverride) || problem.Is(err, v1alpha1.ReasonPodsRefused) {
		r.p.report(r.peers.leaveForbiddenGroups())
	}
	if current {
		r.router.Status.Mode = desired.Mode
	}
	for _, warning := range desired.Warnings {
		r.p.warn(v1alpha1.ReasonOverrideIgnored, "%s", warning)
	}
	if exists(deployment) || err == nil {
		r.recordPods(groupsHash, current || err != nil)
	}
}

// recordPods fills in the counts, and reports what keeps the router from routing. Current says
// that the Deployment, as it was read, is the one that is wanted.
func (r *routerPlanner) recordPods(groupsHash string, current bool) {
	status, observed := &r.router.Status, r.peers.observed
	status.Replicas, status.ReadyReplicas = observed.Deployment.Status.Replicas, observed.Deployment.Status.ReadyReplicas
	status.Selector = labels.Set(names.RouterSelector(r.router.Name)).String()
	// Remembered, so that losing a pod later is not mistaken for a rollout.
	revision := observed.Deployment.Annotations[AppliedAnnotation]
	if current && isRolledOut(observed.Deployment) {
		status.RolledOut = revision
	}
	if match, known := r.peers.tendPeers(status.GroupID, groupsHash); known {
		status.Peers, status.ConnectedPeers = match.status()
		status.FormerPeerIDs = r.peers.formerPeers(status.Peers, status.GroupID)
	}
	r.p.report(r.peers.judge(status.ConnectedPeers, current && status.RolledOut == revision))
}

// recordZone only warns: the pods and the network do not need the zone.
func (r *routerPlanner) recordZone() {
	zone, err := r.p.zoneOf(r.router)
	if r.router.Spec.DNSZoneRef != nil && !r.p.view.IsCurrent(account.Zones) {
		return
	}
	r.router.Status.DNSZoneID, r.router.Status.DNSDomain = zone.ID, zone.Domain
	if zone.ID != "" && !zone.Enabled {
		err = problem.Waiting(v1alpha1.ReasonZoneDisabled, "zone %s is disabled in NetBird, so none of its names resolves. Enable it", zone.Domain)
	}
	r.p.result.Warnings = append(problem.List(err, problem.Unexplained), r.p.result.Warnings...)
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
			"no zone in NetBird has the domain or the name %q, which is the dnsZoneRef of %s. Declare a DNSZone for it", name, Describe(router))
	default:
		if zone, found := keepInUse(p, "zones", name, matches, router.Status.DNSZoneID); found {
			return zone, nil
		}
		return account.Zone{}, problem.Stalled(v1alpha1.ReasonAmbiguousName,
			"%d zones in NetBird match %q, the dnsZoneRef of %s. Give the exact domain", len(matches), name, Describe(router))
	}
}
