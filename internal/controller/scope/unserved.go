package scope

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
)

// ListUnserved reads live, and returns nothing for a kind that is not installed.
func (o *Operator) ListUnserved(ctx context.Context, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	watched := o.Settings.WatchNamespaces
	if len(watched) == 0 {
		watched = []string{""}
	}
	var all []unstructured.Unstructured
	for _, namespace := range watched {
		if o.Namespaces.StateOf(ctx, namespace) != namespaces.Served {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := o.Live.List(ctx, list, client.InNamespace(namespace))
		if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s objects: %w", kind.Kind, err)
		}
		all = append(all, list.Items...)
	}
	return all, nil
}
