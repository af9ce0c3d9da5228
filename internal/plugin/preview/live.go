package preview

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/reverseproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/setupkey"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

func Live(ctx context.Context, cluster Cluster, api *netbird.Client, settings plan.Settings) (p *Preview, err error) {
	api.Guard(accountGuard{reconcile.AccountGuard{Settings: &settings, OnMove: func() {}, Objects: func() ([]plan.Object, error) { return cluster.Objects, nil }}})
	netBird := &simulate.NetBird{}
	if netBird.Contents, err = remote.List(ctx, api, account.Collections...); err != nil {
		return nil, err
	}
	// Only warnings depend on the settings, and the operator does without them too.
	netBird.Settings, _ = api.AccountSettings(ctx)
	// Without its installation, the cluster would take itself for another of the same name.
	settings.Installation = installationOf(cluster, netBird.Networks)
	settings.TakeOver = settings.TakeOver || settings.Installation == ""

	p = newPreview(settings, time.Now(), netBird, cluster)
	if p.Unread = cluster.Unread; slices.Contains(p.Unread, "GatewayClass") {
		for _, class := range gateway.Classes() {
			p.Cluster.Apply(class)
		}
	}
	for _, object := range cluster.Objects {
		if deployment, isDeployment := object.(*appsv1.Deployment); isDeployment {
			// So it is applied again, and what is compared later has none of the API server's defaults.
			delete(deployment.Annotations, plan.AppliedAnnotation)
		}
		p.Cluster.Put(withOwnFinalizer(object))
	}
	p.assumeNamespaces()
	for _, object := range Objects[*v1alpha1.SetupKey](p) {
		if key, found := p.View().SetupKeys().Get(object.Status.SetupKeyID); found {
			// It passes for the key's own Secret, which is never read.
			secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: names.SetupKeySecret(object.Name)}}
			p.Cluster.Put(setupkey.SecretWithKey(&p.Settings, object, secret, key.ID, []byte(key.Masked)))
		}
	}
	for _, object := range Objects[*v1alpha1.ReverseProxy](p) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: names.ReverseProxyToken(object.Name)}}
		p.Cluster.Put(reverseproxy.SecretWithToken(&p.Settings, object, secret, object.Status.TokenID, nil))
	}
	return p, nil
}

// installationOf goes by a router's network for a user who may not read kube-system.
func installationOf(cluster Cluster, networks []netbird.Network) (installation string) {
	for _, object := range cluster.Objects {
		if _, isNamespace := object.(*corev1.Namespace); isNamespace && object.GetName() == metav1.NamespaceSystem {
			return digest.Of(object.GetUID())
		}
		if router, isRouter := object.(*v1alpha1.NetworkRouter); isRouter && installation == "" {
			if i := slices.IndexFunc(networks, func(network netbird.Network) bool { return network.ID == router.Status.NetworkID }); i >= 0 {
				_, marker := account.SplitMarker(networks[i].Description)
				installation = marker.Installation
			}
		}
	}
	return installation
}

// CatchUp settles what the operator has still to do, and leaves the running pods as they are.
func (p *Preview) CatchUp() error {
	p.KeepPods = true
	defer func() { p.KeepPods = false }()
	return p.Settle()
}

// accountGuard refuses a token of another account than the cluster's, in which everything would seem to be missing.
type accountGuard struct{ reconcile.AccountGuard }

func (g accountGuard) Check(id string) error {
	if g.AccountGuard.Check(id) == nil {
		return nil
	}
	objects, _ := g.Objects()
	return fmt.Errorf("your token is of NetBird account %s, and the cluster's objects are in account %s", id, plan.RememberedAccounts(objects)[0])
}
