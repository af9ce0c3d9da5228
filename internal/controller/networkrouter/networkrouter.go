// Package networkrouter reconciles NetworkRouters.
package networkrouter

import (
	"context"
	"errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/peerset"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/probe"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Register adds the controller and its prober to the manager.
func Register(loops lifecycle.Runtime, o *scope.Operator) error {
	prober := probe.New(loops.Hub, probe.Connect)
	sets := observers{routing: &peerset.Observer{App: names.RouterApp, Prober: prober}, egress: &peerset.Observer{App: names.EgressApp}, ranges: &clusterRanges{operator: o}}
	return errors.Join(loops.Manager.Add(prober), lifecycle.Register(loops, kind(o, sets)))
}

// observers are those of a router's two peer sets, and of what its addressRanges must keep clear of.
type observers struct {
	routing, egress *peerset.Observer
	ranges          *clusterRanges
}

func kind(o *scope.Operator, sets observers) lifecycle.Kind[*v1alpha1.NetworkRouter] {
	return lifecycle.Kind[*v1alpha1.NetworkRouter]{
		Workers: 4,
		Reconcile: scope.Step(o, func(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter) error {
			err := reconcile(ctx, s, router, sets)
			if err == nil && plan.IsDeleting(router) {
				sets.routing.Forget(router)
				sets.egress.Forget(router)
			}
			return err
		}),
		Release: func(ctx context.Context, _ *lifecycle.Pass, router *v1alpha1.NetworkRouter) error {
			return errors.Join(sets.routing.Release(ctx, o.Children(), router), sets.egress.Release(ctx, o.Children(), router))
		},
	}
}

func reconcile(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter, sets observers) error {
	routing, routingErr := sets.routing.Observe(ctx, s, router)
	egress, egressErr := sets.egress.Observe(ctx, s, router)
	if err := errors.Join(routingErr, egressErr); err != nil {
		return err
	}
	old, err := observeOldForwarder(ctx, s, router, routing)
	if err != nil {
		return err
	}
	var taken []plan.ClusterRange
	if len(router.Spec.AddressRanges) > 0 && !plan.IsDeleting(router) && !s.Suspended() {
		if taken, err = sets.ranges.since(ctx, s.ChangedAt()); err != nil {
			return err
		}
		taken = withPods(taken, routing.Pods)
	}
	planFrom := func(in plan.Input, routing, egress plan.PeerSet) (plan.Result, v1alpha1.NetworkRouterStatus) {
		result, status := plan.NetworkRouter(in, *router, routing, taken...)
		result, status.Egress = plan.WithEgressPods(in, *router, egress, result)
		return plan.WithoutOldForwarder(in, *router, old, routing.Deployment, result), status
	}
	return scope.Converge(ctx, s, &router.Status, func(in plan.Input) (plan.Result, v1alpha1.NetworkRouterStatus, error) {
		result, status := planFrom(in, routing, egress)
		if !result.NeedsLiveRead {
			return result, status, nil
		}
		// The routing pods come last, so that no time passes between their probes and the plan.
		liveEgress, egressErr := egress, error(nil)
		if status.Egress != nil {
			liveEgress, egressErr = sets.egress.Confirm(ctx, s, router, egress)
		}
		liveRouting, routingErr := sets.routing.Confirm(ctx, s, router, routing)
		result, status = planFrom(in, liveRouting, liveEgress)
		return result, status, errors.Join(routingErr, egressErr)
	}, func(change account.Change, _ []account.Change, send scope.Send) error {
		if entry, isEntry := change.After.(account.Router); isEntry && change.Before == nil {
			// An entry has no room for a marker, so only this says after a crash that it is ours.
			router.Status.CreatingEntryFor = entry.PeerGroups[0]
			if err := s.SaveStatus(ctx); err != nil {
				return err
			}
		}
		_, err := send()
		if pod, lost := plan.LostPodOf(change, router.Status.Peers); lost && err == nil && !plan.IsDeleting(router) {
			routing.PodHistory = sets.routing.LostPeerDeleted(router, pod)
			s.Operator().Metrics.LostPeerDeleted()
		}
		return err
	})
}
