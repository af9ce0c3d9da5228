package plan

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// ProxyKind describes ClusterProxy.
func ProxyKind(monitor Monitor) *Kind {
	requests := newRequests()
	return NewKind(Descriptor[*v1alpha1.ClusterProxy]{
		Info: Info{Workers: 2, OptionalResource: "clusterproxies", Watches: []Watch{{Blank: &rbacv1.Role{}}, {Blank: &rbacv1.RoleBinding{}}}},
		Observe: func(o *Observer, proxy *v1alpha1.ClusterProxy) Steps {
			return observeProxy(o, proxy, monitor, requests)
		},
		HasIDs: func(proxy *v1alpha1.ClusterProxy) bool { return proxy.Status.GroupID != "" },
		Children: func(proxy *v1alpha1.ClusterProxy) []v1alpha1.Object {
			set := names.Proxy(proxy.Name)
			return append(peerSetChildren(set), named(&v1alpha1.AccessPolicy{}, set.Child()))
		},
		Forget: func(proxy *v1alpha1.ClusterProxy) {
			monitor.Forget(SetKey{proxy.Namespace, names.Proxy(proxy.Name)})
			requests.forget(KeyOf(proxy))
		},
	})
}

func observeProxy(o *Observer, proxy *v1alpha1.ClusterProxy, monitor Monitor, requests *requests) Steps {
	set := names.Proxy(proxy.Name)
	observed := ProxyChildren{
		PeerSet: observePeerSet(o, monitor, set), Identities: &corev1.Secret{}, Requests: &corev1.Secret{},
		Role: &rbacv1.Role{}, Binding: &rbacv1.RoleBinding{}, Policy: &v1alpha1.AccessPolicy{},
	}
	o.GetChild(names.ProxyIdentities(proxy.Name), observed.Identities)
	o.GetChild(names.ProxyRequests(proxy.Name), observed.Requests)
	o.GetChild(set.Child(), observed.Role)
	o.GetChild(set.Child(), observed.Binding)
	if o.GetChild(set.Child(), observed.Policy); o.Unknown == nil {
		observed.RequestDueAt = requests.dueAt(KeyOf(proxy), observed.Requests.Annotations[identity.RequestAnnotation], o.Now)
	}
	return Steps{
		Plan: func(p *planner) { planProxy(p, proxy, observed) },
		Confirm: func() Step {
			live := observed
			live.PeerSet = observed.PeerSet.confirmed(o, monitor)
			return func(p *planner) { planProxy(p, proxy, live) }
		},
	}
}
