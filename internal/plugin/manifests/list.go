package manifests

import (
	"fmt"
	"io"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/runtime"
)

// List is the form that kubectl gives several objects.
type List struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Items      []any  `json:"items"`
}

// NewList returns an empty one.
func NewList() List { return List{APIVersion: "v1", Kind: "List", Items: []any{}} }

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
