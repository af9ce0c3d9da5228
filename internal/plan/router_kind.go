package plan

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// RouterKind describes NetworkRouter.
func RouterKind(monitor Monitor) *Kind {
	ranges := &clusterRanges{}
	return NewKind(Descriptor[*v1alpha1.NetworkRouter]{
		Info: Info{Workers: 4, Marks: account.Networks, LimitOrphan: limitOrphanedNetwork, Predicate: routerChanged, Urgent: true},
		Observe: func(o *Observer, router *v1alpha1.NetworkRouter) Steps {
			return observeRouter(o, router, monitor, ranges)
		},
		HasIDs: func(router *v1alpha1.NetworkRouter) bool { return router.Status.NetworkID != "" },
		Uses:   func(u *usage, router *v1alpha1.NetworkRouter) { u.addAddresses(router.Spec.AddressRanges...) },
		Children: func(router *v1alpha1.NetworkRouter) []v1alpha1.Object {
			return append(peerSetChildren(names.Router(router.Name)), peerSetChildren(names.Egress(router.Name))...)
		},
		Forget: func(router *v1alpha1.NetworkRouter) {
			monitor.Forget(SetKey{router.Namespace, names.Router(router.Name)})
			monitor.Forget(SetKey{router.Namespace, names.Egress(router.Name)})
		},
	})
}

// routerPass is what one pass has observed of a router.
type routerPass struct {
	o       *Observer
	router  *v1alpha1.NetworkRouter
	monitor Monitor

	routing, egress PeerSet
	ranges          observedRanges
	old             OldForwarder
}

func observeRouter(o *Observer, router *v1alpha1.NetworkRouter, monitor Monitor, ranges *clusterRanges) Steps {
	r := &routerPass{o: o, router: router, monitor: monitor}
	r.routing, r.egress = observePeerSet(o, monitor, names.Router(router.Name)), observePeerSet(o, monitor, names.Egress(router.Name))
	r.old = observeOldForwarder(o, router, r.routing)
	if len(router.Spec.AddressRanges) > 0 && !IsDeleting(router) && !o.Suspended {
		r.ranges = ranges.observe(o, r.routing.Pods)
	}
	return Steps{Plan: r.planWith(r.routing, r.egress), Confirm: r.confirm, BeforeWrite: r.beforeWrite, AfterWrite: r.afterWrite}
}

func (r *routerPass) planWith(routing, egress PeerSet) Step {
	return func(p *planner) {
		// A peer that this pass has deleted counts.
		routing.PodHistory = r.routing.PodHistory
		planRouter(p, r.router, routing, r.ranges)
		planEgressPods(p, r.router, egress)
		removeOldForwarder(p, r.old, routing.Deployment)
	}
}

// confirm reads the routing pods last, so that no time passes between their probes and the plan.
func (r *routerPass) confirm() Step {
	egress := r.egress
	if r.router.Status.Egress != nil {
		egress = egress.confirmed(r.o, r.monitor)
	}
	return r.planWith(r.routing.confirmed(r.o, r.monitor), egress)
}

func (r *routerPass) beforeWrite(change account.Change, _ []account.Change) Effects {
	entry, isEntry := change.After.(account.Router)
	if !isEntry || change.Before != nil {
		return Effects{}
	}
	// An entry has no room for a marker, so only this says after a crash that it is ours.
	r.router.Status.CreatingEntryFor = entry.PeerGroups[0]
	return Effects{SaveStatus: true}
}

func (r *routerPass) afterWrite(change account.Change, _ account.Outcome, err error) Effects {
	if pod, lost := LostPodOf(change, r.router.Status.Peers); lost && err == nil && !IsDeleting(r.router) {
		r.routing.PodHistory = r.monitor.LostPeerDeleted(SetKey{r.router.Namespace, r.routing.Names}, pod)
	}
	return Effects{}
}

// limitOrphanedNetwork disables a router's entries. They name only its own group, which a namespace has for as long as it exists.
func limitOrphanedNetwork(o Orphan) {
	if o.gone == nil {
		return
	}
	network, _ := o.p.view.Networks().Get(o.id)
	for _, group := range o.p.peerGroupsOf(o.p.owner, network.Marker.GroupID) {
		for _, entry := range o.p.view.Routers().Find(account.UsingGroup(group.ID)) {
			if entry.Enabled && len(entry.PeerGroups) == 1 && o.p.networkHolding(account.Routers, entry.ID) == o.id {
				want := entry
				want.Enabled = false
				o.p.report(o.gone)
				o.p.write(account.Save(entry, want).In(o.id))
			}
		}
	}
}
