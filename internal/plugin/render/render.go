// Package render turns the NetworkRouters in some files into their Deployments and budgets, without a cluster.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// List is the result, in the form that kubectl gives several objects.
type List struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Items      []any  `json:"items"`
}

// Render reports every document's first mistake. Namespace is for routers that name none, and may be empty.
func Render(files []File, settings workload.Settings, namespace string) (list List, warnings []string, err error) {
	list = List{APIVersion: "v1", Kind: "List"}
	var mistakes []error
	placeOf := map[types.NamespacedName]string{}
	for _, file := range files {
		routers, err := file.routers()
		mistakes = append(mistakes, err)
		for _, router := range routers {
			router.Namespace = cmp.Or(router.Namespace, namespace)
			key := types.NamespacedName{Namespace: router.Namespace, Name: router.Name}
			built, err := workload.Build(router.NetworkRouter, settings, "")
			if earlier := placeOf[key]; earlier != "" {
				err = fmt.Errorf("metadata.name: router %s is also in %s", router.Name, earlier)
			}
			placeOf[key] = router.place
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s: %w", router.place, err))
				continue
			}
			list.add(built)
			for _, warning := range built.Warnings {
				warnings = append(warnings, router.place+": "+warning)
			}
		}
	}
	if err := errors.Join(mistakes...); err != nil {
		return List{}, nil, err
	}
	if len(list.Items) == 0 {
		return List{}, nil, errors.New("the input has no NetworkRouter of netbird.io/v1alpha1")
	}
	return list, warnings, nil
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
