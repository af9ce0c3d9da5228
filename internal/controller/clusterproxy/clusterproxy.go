// Package clusterproxy reconciles ClusterProxies.
package clusterproxy

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/controller/peerset"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

type reconciler struct {
	peers    *peerset.Observer
	requests *requests
}

// Kind returns the controller.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.ClusterProxy] {
	r := reconciler{peers: &peerset.Observer{App: names.ProxyApp}, requests: newRequests()}
	return lifecycle.Kind[*v1alpha1.ClusterProxy]{
		Workers: 2,
		Reconcile: scope.Step(o, func(ctx context.Context, s *scope.Scope, proxy *v1alpha1.ClusterProxy) error {
			err := r.reconcile(ctx, s, proxy)
			if err == nil && plan.IsDeleting(proxy) {
				r.peers.Forget(proxy)
				r.requests.forget(plan.KeyOf(proxy))
			}
			return err
		}),
		Release: func(ctx context.Context, _ *lifecycle.Pass, proxy *v1alpha1.ClusterProxy) error {
			r.requests.forget(plan.KeyOf(proxy))
			return errors.Join(r.peers.Release(ctx, o.Children(), proxy), o.Children().Orphan(ctx, proxy, names.Proxy(proxy.Name).Child(), &v1alpha1.AccessPolicy{}))
		},
	}
}

func (r reconciler) reconcile(ctx context.Context, s *scope.Scope, proxy *v1alpha1.ClusterProxy) error {
	observed, err := r.observe(ctx, s, proxy)
	if err != nil {
		return err
	}
	return scope.Converge(ctx, s, &proxy.Status, func(in plan.Input) (plan.Result, v1alpha1.ClusterProxyStatus, error) {
		result, status := plan.ClusterProxy(in, *proxy, observed)
		if !result.NeedsLiveRead {
			return result, status, nil
		}
		live := observed
		live.PeerSet, err = r.peers.Confirm(ctx, s, proxy, observed.PeerSet)
		result, status = plan.ClusterProxy(in, *proxy, live)
		return result, status, err
	}, nil)
}

func (r reconciler) observe(ctx context.Context, s *scope.Scope, proxy *v1alpha1.ClusterProxy) (plan.ProxyChildren, error) {
	set, err := r.peers.Observe(ctx, s, proxy)
	observed := plan.ProxyChildren{
		PeerSet: set, Identities: &corev1.Secret{}, Requests: &corev1.Secret{}, Role: &rbacv1.Role{}, Binding: &rbacv1.RoleBinding{}, Policy: &v1alpha1.AccessPolicy{},
	}
	name := names.Proxy(proxy.Name).Child()
	err = errors.Join(err,
		s.GetChild(ctx, names.ProxyIdentities(proxy.Name), observed.Identities), s.GetChild(ctx, names.ProxyRequests(proxy.Name), observed.Requests),
		s.GetChild(ctx, name, observed.Role), s.GetChild(ctx, name, observed.Binding), s.GetChild(ctx, name, observed.Policy))
	if err == nil {
		observed.RequestDueAt = r.requests.dueAt(plan.KeyOf(proxy), observed.Requests.Annotations[identity.RequestAnnotation], time.Now())
	}
	return observed, err
}
