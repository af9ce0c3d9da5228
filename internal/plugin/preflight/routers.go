package preflight

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/unserved"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

func (s *survey) checkRouters(ctx context.Context) error {
	routers, err := kube.List[*v1alpha1.NetworkRouter](ctx, s.cluster, s.scope)
	if err != nil || len(routers) == 0 {
		return err
	}
	egresses, err := kube.ListKind(ctx, s.cluster, unserved.Egress)
	for _, router := range routers {
		s.checkRouter(router, egresses)
	}
	return s.tolerate("routers that a NetworkEgress depends on", err)
}

func (s *survey) checkRouter(router *v1alpha1.NetworkRouter, egresses []*unstructured.Unstructured) {
	add := func(effect Effect, detail, fix string) {
		s.add(effect, v1alpha1.NetworkRouterKind, router, detail, fix)
	}
	held := slices.IndexFunc(egresses, func(egress *unstructured.Unstructured) bool {
		return unserved.DependsOn(egress, client.ObjectKeyFromObject(router))
	})
	if held >= 0 {
		add(Stops, "NetworkEgress "+kube.Key(egresses[held])+" needs the forwarder in its pods, so the router will be left as it is and not kept up to date",
			"delete the NetworkEgress")
	}
	built, err := workload.Build(router, workload.Settings{}, "")
	if err != nil {
		add(Stops, "its override will be refused, and its Deployment left as it is: "+err.Error(), "correct the override; kubectl netbird render checks it")
	}
	for _, warning := range built.Warnings {
		add(Changes, warning, "")
	}
	// Only this operator records the mode.
	if held < 0 && err == nil && router.Status.NetworkID != "" && router.Status.Mode == "" {
		add(Changes, "its pods will be replaced in one rolling update", "")
	}
}
