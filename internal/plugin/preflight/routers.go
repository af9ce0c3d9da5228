package preflight

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

func (c *checker) checkRouters(ctx context.Context) error {
	routers, err := kube.List[*v1alpha1.NetworkRouter](ctx, c.cluster, c.scope)
	if err != nil || len(routers) == 0 {
		return err
	}
	egresses, err := kube.List[*v1alpha1.NetworkEgress](ctx, c.cluster)
	for _, router := range routers {
		c.checkRouter(router, egresses)
	}
	return c.reportForbidden("routers that a NetworkEgress depends on", err)
}

func (c *checker) checkRouter(router *v1alpha1.NetworkRouter, egresses []*v1alpha1.NetworkEgress) {
	add := func(effect Effect, detail, fix string) {
		c.add(effect, v1alpha1.NetworkRouterKind, router, detail, fix)
	}
	dependent := slices.IndexFunc(egresses, func(egress *v1alpha1.NetworkEgress) bool {
		return egress.RouterKey() == client.ObjectKeyFromObject(router)
	})
	if dependent >= 0 && router.Status.Mode == "" {
		add(Changes, "NetworkEgress "+kube.Key(egresses[dependent])+" needs the forwarder in its pods, which will be kept until a policy lets its new egress pods reach the target",
			"after the upgrade, add the policy that the NetworkEgress's status names")
	}
	built, err := workload.Build(router, workload.Settings{}, "")
	if err != nil {
		add(Stops, "its override will be refused, and its Deployment left as it is: "+err.Error(), "correct the override; kubectl netbird render checks it")
	}
	for _, warning := range built.Warnings {
		add(Changes, warning, "")
	}
	// Only this operator records the mode.
	if dependent < 0 && err == nil && router.Status.NetworkID != "" && router.Status.Mode == "" {
		add(Changes, "its pods will be replaced in one rolling update", "")
	}
}

func (c *checker) checkProxies(ctx context.Context) error {
	proxies, err := kube.List[*v1alpha1.ClusterProxy](ctx, c.cluster, c.scope)
	for _, proxy := range proxies {
		// Only this operator records the group.
		if proxy.Status.GroupID == "" {
			c.add(Changes, v1alpha1.ClusterProxyKind, proxy,
				"its pods will be replaced by ones that need NET_ADMIN. They refuse blocked people and expired logins, and pass on no group that starts with system:",
				"replace the NetBird token after the upgrade, since the old operator copied it into this namespace")
		}
	}
	return err
}
