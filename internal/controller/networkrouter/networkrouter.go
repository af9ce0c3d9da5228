// Package networkrouter reconciles NetworkRouters.
package networkrouter

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/controller/peerset"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/probe"
	"github.com/netbird-operator/netbird-operator/internal/problem"
	"github.com/netbird-operator/netbird-operator/internal/unserved"
)

// Register adds the controller and its prober to the manager.
func Register(loops lifecycle.Runtime, o *scope.Operator) error {
	prober := probe.New(loops.Hub, probe.Connect)
	return errors.Join(loops.Manager.Add(prober), lifecycle.Register(loops, kind(o, &peerset.Observer{App: names.RouterApp, Prober: prober})))
}

func kind(o *scope.Operator, peers *peerset.Observer) lifecycle.Kind[*v1alpha1.NetworkRouter] {
	return lifecycle.Kind[*v1alpha1.NetworkRouter]{
		Workers: 4,
		Reconcile: scope.Step(o, func(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter) error {
			err := reconcile(ctx, s, router, peers)
			if err == nil && plan.IsDeleting(router) {
				peers.Forget(router)
			}
			return err
		}),
		Release: func(ctx context.Context, _ *lifecycle.Pass, router *v1alpha1.NetworkRouter) error {
			return peers.Release(ctx, o.Children(), router)
		},
	}
}

func reconcile(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter, peers *peerset.Observer) error {
	set, err := peers.Observe(ctx, s, router)
	if err != nil {
		return err
	}
	if err := checkEgress(ctx, s, router, set.Deployment); err != nil {
		return err
	}
	return scope.Converge(ctx, s, &router.Status, func(in plan.Input) (plan.Result, v1alpha1.NetworkRouterStatus, error) {
		result, status := plan.NetworkRouter(in, *router, set)
		if !result.NeedsLiveRead {
			return result, status, nil
		}
		live, err := peers.Confirm(ctx, s, router, set)
		result, status = plan.NetworkRouter(in, *router, live)
		return result, status, err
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
			set.PodHistory = peers.LostPeerDeleted(router, pod)
			s.Operator().Metrics.LostPeerDeleted()
		}
		return err
	})
}

// checkEgress holds back the takeover of a router that a NetworkEgress depends on: our pods have no forwarder.
func checkEgress(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter, deployment *appsv1.Deployment) error {
	takingOver := deployment.UID != "" && deployment.Annotations[plan.AppliedAnnotation] == "" && plan.IsChildOf(deployment, router)
	if !takingOver || s.Suspended() || plan.IsDeleting(router) {
		return nil
	}
	egresses, err := s.Operator().ListUnserved(ctx, unserved.Egress)
	for i := range egresses {
		if egress := &egresses[i]; unserved.DependsOn(egress, plan.KeyOf(router)) {
			return problem.Stalled(v1alpha1.ReasonEgressDependsOnRouter,
				"NetworkEgress %s needs the forwarder in this router's pods, which this operator does not run. The router is left as it is until that object is deleted",
				plan.KeyOf(egress)).Retried()
		}
	}
	return err
}
