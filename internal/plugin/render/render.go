// Package render turns the objects in some files into the pods that they lead to, without a cluster.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// Render reports every document's first mistake. Namespace is for objects that name none, and may be empty.
func Render(set manifests.Set, settings workload.Settings, namespace string) (list manifests.List, warnings []string, err error) {
	objects, err := readObjects(set, namespace)
	warnings, broken := set.Remarks()
	if err = errors.Join(broken, err); err == nil && len(objects) == 0 {
		return manifests.List{}, warnings, errors.New("the input has no NetworkRouter, ClusterProxy, ReverseProxy, SidecarProfile or NetworkEgress of netbird.io/v1alpha1")
	}
	r := renderer{
		settings: settings, list: manifests.NewList(),
		routers: map[types.NamespacedName]*v1alpha1.NetworkRouter{}, withEgress: map[types.NamespacedName]bool{},
	}
	for _, each := range objects {
		if router, isRouter := each.object.(*v1alpha1.NetworkRouter); isRouter {
			r.routers[plan.KeyOf(router)] = router
		}
	}
	for _, each := range objects {
		found, mistake := r.add(each.object)
		if mistake != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", each.source.Place, mistake))
		}
		for _, warning := range found {
			warnings = append(warnings, each.source.Place+": "+warning)
		}
	}
	if err != nil {
		return manifests.List{}, nil, err
	}
	return r.list, warnings, nil
}

// readObjects returns those without a mistake, each once.
func readObjects(set manifests.Set, namespace string) (objects []placed, err error) {
	seen := map[string]manifests.Object{}
	found, err := objectsIn(set)
	for _, each := range found {
		each.object.SetNamespace(cmp.Or(each.object.GetNamespace(), namespace))
		kind := strings.Replace(plan.KindOf(each.object), v1alpha1.NetworkRouterKind, "router", 1)
		key := kind + " " + plan.KeyOf(each.object).String()
		if earlier, repeated := seen[key]; repeated {
			err = errors.Join(err, fmt.Errorf("%s: metadata.name: %s %s is also in %s%s", each.source.Place, kind, each.object.GetName(), earlier.Place, each.source.BothWays(earlier)))
			continue
		}
		seen[key], objects = each.source, append(objects, each)
	}
	return objects, err
}

func (r *renderer) addObjectsOf(built workload.Workload) {
	if *built.Deployment.Namespace == "" {
		built.Deployment.Namespace = nil
	}
	r.list.Items = append(r.list.Items, built.Deployment)
	if built.PDB != nil {
		built.PDB.Namespace = built.Deployment.Namespace
		r.list.Items = append(r.list.Items, built.PDB)
	}
}
