package controller

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/unserved"
)

// listUnserved reads live, and returns nothing for a kind that is not installed.
func (o *operator) listUnserved(ctx context.Context, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	namespaces := o.WatchNamespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	var all []unstructured.Unstructured
	for _, namespace := range namespaces {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := o.live.List(ctx, list, client.InNamespace(namespace))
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

func (o *operator) warnOfUnserved(ctx context.Context) {
	for _, kind := range unserved.Kinds {
		objects, err := o.listUnserved(ctx, kind)
		if err != nil {
			log.FromContext(ctx).Info("Cannot check for objects of NetBird's own operator", "kind", kind.Kind, "cause", err.Error())
		}
		var keys []string
		for i := range objects {
			keys = append(keys, client.ObjectKeyFromObject(&objects[i]).String())
		}
		if len(keys) > 0 {
			log.FromContext(ctx).Info("Warning: the cluster has objects of a kind that this operator does not serve. Nothing keeps them up to date",
				"kind", kind.Kind, "objects", lifecycle.Summarize(keys, ", "))
		}
	}
}

// checkEgress holds back the takeover of a router that a NetworkEgress depends on: our pods have no forwarder.
func (r *routerPass) checkEgress(ctx context.Context, deployment *appsv1.Deployment) error {
	if deployment.UID == "" || deployment.Annotations[appliedAnnotation] != "" {
		return nil
	}
	egresses, err := r.listUnserved(ctx, unserved.Egress)
	if err != nil {
		return err
	}
	for i := range egresses {
		egress := &egresses[i]
		if unserved.DependsOn(egress, client.ObjectKeyFromObject(r.router)) {
			return lifecycle.Stalled(v1alpha1.ReasonEgressDependsOnRouter,
				"NetworkEgress %s needs the forwarder in this router's pods, which this operator does not run. The router is left as it is until that object is deleted",
				client.ObjectKeyFromObject(egress)).Retried()
		}
	}
	return nil
}
