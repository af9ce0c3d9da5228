package preview

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

// Cluster is what could be read of one. It has no Secret.
type Cluster struct {
	Objects []plan.Object
	// Unread names the kinds that the user may not list everywhere.
	Unread []string
}

// ReadCluster falls back on the namespaces, and those of their routers, for what may not be listed in the whole cluster.
func ReadCluster(ctx context.Context, reader client.Reader, namespaces ...string) (Cluster, error) {
	cluster, err := readCluster(ctx, reader, namespaces)
	wider := slices.Clone(namespaces)
	for _, object := range cluster.Objects {
		if routed, hasRouter := object.(interface{ RouterKey() types.NamespacedName }); hasRouter && !slices.Contains(wider, routed.RouterKey().Namespace) {
			wider = append(wider, routed.RouterKey().Namespace)
		}
	}
	if err != nil || len(cluster.Unread) == 0 || len(wider) == len(namespaces) {
		return cluster, err
	}
	return readCluster(ctx, reader, wider)
}

func readCluster(ctx context.Context, reader client.Reader, namespaces []string) (cluster Cluster, err error) {
	for _, blank := range append(kube.DeclaredKinds(), &appsv1.Deployment{}, &corev1.Pod{}, &discoveryv1.EndpointSlice{}) {
		found, err := listAnyVersion(ctx, reader, blank)
		if apierrors.IsForbidden(err) {
			found, err = readEach(ctx, reader, blank, namespaces)
			if _, isOurs := blank.(v1alpha1.Object); isOurs || len(found) == 0 && !kube.IsNamespaced(blank) {
				cluster.Unread = append(cluster.Unread, plan.KindOf(blank))
			}
		}
		if err != nil {
			return cluster, err
		}
		cluster.Objects = append(cluster.Objects, found...)
	}
	return cluster, nil
}

func readEach(ctx context.Context, reader client.Reader, blank plan.Object, namespaces []string) (objects []plan.Object, err error) {
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		var found []plan.Object
		if _, isNamespace := blank.(*corev1.Namespace); !isNamespace {
			found, err = listAnyVersion(ctx, reader, blank, client.InNamespace(namespace))
		} else if one, getErr := kube.Get[*corev1.Namespace](ctx, reader, client.ObjectKey{Name: namespace}); one != nil {
			found, err = []plan.Object{one}, getErr
		}
		if objects = append(objects, found...); err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return objects, nil
}

func listAnyVersion(ctx context.Context, reader client.Reader, blank plan.Object, options ...client.ListOption) (objects []plan.Object, err error) {
	kinds, _, _ := kube.Scheme.ObjectKinds(blank)
	if len(kinds) == 0 {
		for _, version := range []string{"v1", "v1beta1", "v1alpha3", "v1alpha2"} {
			kinds = append(kinds, schema.GroupVersionKind{Group: gatewayv1.GroupName, Version: version, Kind: plan.KindOf(blank)})
		}
	}
	switch blank.(type) {
	case *appsv1.Deployment, *corev1.Pod:
		options = append(options, client.MatchingLabelsSelector{Selector: kube.PeerSets()})
	}
	var items []*unstructured.Unstructured
	for i := 0; i < len(kinds) && len(items) == 0 && err == nil; i++ {
		items, err = kube.ListKind(ctx, reader, kinds[i], options...)
	}
	for _, item := range items {
		object := blank.DeepCopyObject().(plan.Object)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, object); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", item.GetKind(), kube.Key(item), err)
		}
		objects = append(objects, object)
	}
	return objects, err
}

var collections = []account.Collection{
	account.Groups, account.PostureChecks, account.Networks, account.Routers, account.Resources, account.SetupKeys,
	account.Zones, account.Policies, account.Peers, account.Users, account.ProxyDomains, account.ProxyServices,
}

// Live starts from a cluster and its account as they are.
func Live(ctx context.Context, cluster Cluster, api *netbird.Client, settings plan.Settings) (p *Preview, err error) {
	p = newPreview(settings, time.Now())
	if p.Unread = cluster.Unread; slices.Contains(p.Unread, "GatewayClass") {
		for _, class := range plan.GatewayClasses() {
			p.apply(class)
		}
	}
	for _, object := range cluster.Objects {
		if deployment, isDeployment := object.(*appsv1.Deployment); isDeployment {
			// So it is applied again, and what is compared later has none of the API server's defaults.
			delete(deployment.Annotations, plan.AppliedAnnotation)
		}
		p.put(object)
	}
	if system := p.Get("Namespace", "", "kube-system"); system != nil {
		p.Settings.Installation = digest.Of(system.GetUID())
	}
	api.Guard(accountGuard{&p.Settings, cluster.Objects})
	if p.Account, err = remote.Read(ctx, api, p.accountOptions(), collections...); err != nil {
		return nil, err
	}
	p.Now = time.Now()
	p.Account.AssumeEmpty(p.Now)
	p.Account.ReadSettings(ctx)
	p.assumeNamespaces()
	view := p.View()
	for _, object := range Objects[*v1alpha1.SetupKey](p) {
		if key, found := view.SetupKeys().Get(object.Status.SetupKeyID); found {
			p.holdKey(object, key)
		}
	}
	for _, router := range Objects[*v1alpha1.NetworkRouter](p) {
		if network, found := view.Networks().Get(router.Status.NetworkID); found && p.Settings.Installation == "" {
			p.Settings.Installation = network.Marker.Installation
		}
	}
	return p, nil
}

// CatchUp settles what the operator has still to do, and leaves the running pods as they are.
func (p *Preview) CatchUp() error {
	p.keepPods = true
	defer func() { p.keepPods = false }()
	return p.Settle()
}

// accountGuard refuses a token of another account than the cluster's, in which everything would seem to be missing.
type accountGuard struct {
	settings *plan.Settings
	objects  []plan.Object
}

func (g accountGuard) Remembers() bool { return len(plan.RememberedAccounts(g.objects)) > 0 }

func (g accountGuard) Recognize(groups []netbird.Group) string {
	return plan.AccountWithGroups(g.objects, groups)
}

func (g accountGuard) Check(id string) error {
	if remembered := plan.RememberedAccounts(g.objects); g.settings.CheckAccount(id, remembered...) != nil {
		return fmt.Errorf("your token is of NetBird account %s, and the cluster's objects are in account %s", id, remembered[0])
	}
	return nil
}

func (accountGuard) Moved() {}
