// Package render turns the objects in some files into the pods that they lead to, without a cluster.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// List is the result, in the form that kubectl gives several objects.
type List struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Items      []any  `json:"items"`
}

// Render reports every document's first mistake. Namespace is for objects that name none, and may be empty.
func Render(files []File, settings workload.Settings, namespace string) (list List, warnings []string, err error) {
	objects, err := readObjects(files, namespace)
	if err == nil && len(objects) == 0 {
		return List{}, nil, errors.New("the input has no NetworkRouter, ClusterProxy, SidecarProfile or NetworkEgress of netbird.io/v1alpha1")
	}
	r := renderer{
		settings: settings, list: List{APIVersion: "v1", Kind: "List", Items: []any{}},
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
			err = errors.Join(err, fmt.Errorf("%s: %w", each.place, mistake))
		}
		for _, warning := range found {
			warnings = append(warnings, each.place+": "+warning)
		}
	}
	if err != nil {
		return List{}, nil, err
	}
	return r.list, warnings, nil
}

// readObjects returns those without a mistake, each once.
func readObjects(files []File, namespace string) (objects []placed, err error) {
	placeOf := map[string]string{}
	for _, file := range files {
		found, mistakes := file.objects()
		err = errors.Join(err, mistakes)
		for _, each := range found {
			each.object.SetNamespace(cmp.Or(each.object.GetNamespace(), namespace))
			kind := strings.Replace(plan.KindOf(each.object), v1alpha1.NetworkRouterKind, "router", 1)
			key := kind + " " + plan.KeyOf(each.object).String()
			if earlier := placeOf[key]; earlier != "" {
				err = errors.Join(err, fmt.Errorf("%s: metadata.name: %s %s is also in %s", each.place, kind, each.object.GetName(), earlier))
				continue
			}
			placeOf[key], objects = each.place, append(objects, each)
		}
	}
	return objects, err
}

func (l *List) add(built workload.Workload) {
	if *built.Deployment.Namespace == "" {
		built.Deployment.Namespace = nil
	}
	l.Items = append(l.Items, built.Deployment)
	if built.PDB != nil {
		built.PDB.Namespace = built.Deployment.Namespace
		l.Items = append(l.Items, built.PDB)
	}
}

// WriteYAML writes a document for each object.
func (l List) WriteYAML(out io.Writer) error {
	for _, item := range l.Items {
		// Not by way of JSON text, in which the YAML parser would refuse some control characters.
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item)
		if err != nil {
			return err
		}
		encoded, err := yaml.Marshal(fields)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", encoded); err != nil {
			return err
		}
	}
	return nil
}
