package controller

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func (o *operator) warnOfUnserved(ctx context.Context) {
	for _, kind := range kinds.Unserved {
		objects, err := o.cluster.listUnserved(ctx, kind)
		if err != nil {
			log.FromContext(ctx).Info("Cannot check for objects of NetBird's own operator", "kind", kind.Kind, "cause", err.Error())
		}
		var keys []string
		for i := range objects {
			keys = append(keys, client.ObjectKeyFromObject(&objects[i]).String())
		}
		if len(keys) > 0 {
			log.FromContext(ctx).Info("Warning: the cluster has objects of a kind that this operator does not serve. Nothing keeps them up to date: run kubectl netbird convert",
				"kind", kind.Kind, "objects", problem.Summarize(keys, ", "))
		}
	}
}

// listUnserved reads live, and returns nothing for a kind that is not installed.
func (c *cluster) listUnserved(ctx context.Context, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	watched := c.settings.WatchNamespaces
	if len(watched) == 0 {
		watched = []string{""}
	}
	var all []unstructured.Unstructured
	for _, namespace := range watched {
		if c.namespaces.StateOf(ctx, namespace) != namespaces.Served {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := c.live.List(ctx, list, client.InNamespace(namespace))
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
