package networkrouter

import (
	"cmp"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/agenttable"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

func Kind(monitor peerset.Monitor, agents Agents) *plan.Kind {
	shared := &process{monitor: monitor, agents: agents}
	return plan.NewKind(plan.Descriptor[*v1alpha1.NetworkRouter]{
		Info: plan.Info{
			Workers: 4, Marks: account.Networks, LimitOrphan: limitOrphanedNetwork, Predicate: plan.RouterChanged, Urgent: true,
			Indexes: append([]*plan.Index{WithoutAgent, ByUnansweredResource}, agenttable.Indexes...),
			Forget: func(router types.NamespacedName) {
				monitor.Forget(peerset.Key{Namespace: router.Namespace, PeerSet: names.Router(router.Name)})
				monitor.Forget(peerset.Key{Namespace: router.Namespace, PeerSet: names.Egress(router.Name)})
			},
		},
		Observe: func(o *plan.Observer, router *v1alpha1.NetworkRouter) plan.Steps {
			return observeRouter(o, router, shared)
		},
		HasIDs: func(router *v1alpha1.NetworkRouter) bool { return router.Status.NetworkID != "" },
		Uses:   func(u *plan.Usage, router *v1alpha1.NetworkRouter) { u.AddAddresses(router.Spec.AddressRanges...) },
		Children: func(router *v1alpha1.NetworkRouter) []v1alpha1.Object {
			return append(peerset.Children(names.Router(router.Name)), peerset.Children(names.Egress(router.Name))...)
		},
	})
}

// process is what all routers' passes share.
type process struct {
	monitor peerset.Monitor
	agents  Agents
	ranges  clusterRanges
	cilium  cilium
}

// routerPass is what one pass has observed of a router.
type routerPass struct {
	o       *plan.Observer
	router  *v1alpha1.NetworkRouter
	monitor peerset.Monitor

	routing, egress peerset.Observed
	ranges          observedRanges
	agents          observedAgents
	old             oldForwarder
}

func observeRouter(o *plan.Observer, router *v1alpha1.NetworkRouter, shared *process) plan.Steps {
	monitor := shared.monitor
	r := &routerPass{o: o, router: router, monitor: monitor}
	r.routing, r.egress = peerset.Observe(o, monitor, names.Router(router.Name)), peerset.Observe(o, monitor, names.Egress(router.Name))
	r.old = observeOldForwarder(o, router, r.routing)
	if len(router.Spec.AddressRanges) > 0 && !plan.IsDeleting(router) && !o.Suspended {
		r.ranges = shared.ranges.observe(o, r.routing.Pods)
	}
	if !plan.IsDeleting(router) && !o.Suspended && router.Spec.ExistingPeers == nil {
		o.Reader.Watch(AgentsTopic(plan.KeyOf(router)))
		r.agents = observedAgents{shared.agents(plan.KeyOf(router)), shared.cilium.needsUserSpace(o, r.routing.Deployment)}
	}
	return plan.Steps{Plan: r.planWith(r.routing, r.egress), Confirm: r.confirm, BeforeWrite: r.beforeWrite, AfterWrite: r.afterWrite}
}

func (r *routerPass) planWith(routing, egress peerset.Observed) plan.Step {
	return func(p *plan.Planner) {
		// A peer that this pass has deleted counts.
		routing.PodHistory = r.routing.PodHistory
		planRouter(p, r.router, routing, r.ranges, r.agents)
		networkegress.PlanPods(p, r.router, egress)
		removeOldForwarder(p, r.old, routing.Deployment)
	}
}

// confirm reads the routing pods last, so that no time passes between their probes and the plan.
func (r *routerPass) confirm() plan.Step {
	egress := r.egress
	if r.router.Status.Egress != nil {
		egress = egress.Confirmed(r.o, r.monitor)
	}
	return r.planWith(r.routing.Confirmed(r.o, r.monitor), egress)
}

func (r *routerPass) beforeWrite(change account.Change, _ []account.Change) plan.Effects {
	entry, isEntry := change.After.(account.Router)
	if !isEntry || change.Before != nil || r.router.Spec.ExistingPeers != nil {
		return plan.Effects{}
	}
	// An entry has no room for a marker, so only this says after a crash that it is ours.
	r.router.Status.CreatingEntryFor = entry.PeerGroups[0]
	return plan.Effects{SaveStatus: true}
}

func (r *routerPass) afterWrite(change account.Change, _ account.Outcome, err error) plan.Effects {
	if pod, lost := peerset.LostPodOf(change, r.router.Status.Peers); lost && err == nil && !plan.IsDeleting(r.router) {
		r.routing.PodHistory = r.monitor.LostPeerDeleted(peerset.Key{Namespace: r.router.Namespace, PeerSet: r.routing.Names}, pod)
	}
	return plan.Effects{}
}

// limitOrphanedNetwork disables a router's entries. A namespace has its pods' group for as long as it exists.
func limitOrphanedNetwork(o plan.Orphan) {
	p := o.Planner
	network, _ := p.View.Networks().Get(o.ID)
	disable := func(groups []string, refusal error) {
		for _, entry := range entriesFor(p, groups) {
			if entry.Enabled && p.NetworkHolding(account.Routers, entry.ID) == o.ID {
				want := entry
				want.Enabled = false
				p.Report(refusal)
				p.Write(account.Save(entry, want).In(o.ID))
			}
		}
	}
	// Its router made the namespace a trusted one, so only a written limit counts.
	if _, refusals := groupref.KeepPermitted(p, network.Marker.PeerGroups, plan.AsMember); o.Gone != nil || refusals != nil {
		disable(network.Marker.PeerGroups, cmp.Or(o.Gone, refusals))
	}
	if o.Gone != nil {
		for _, group := range p.PeerGroupsOf(p.Owner, network.Marker.GroupID) {
			disable([]string{group.ID}, o.Gone)
		}
	}
}
