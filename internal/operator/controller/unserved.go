package controller

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func (o *operator) warnOfUnserved(ctx context.Context) {
	watched := o.engine.Settings.WatchNamespaces
	if len(watched) == 0 {
		watched = []string{""}
	}
	for _, kind := range kinds.Unserved {
		var keys []string
		blank := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}}
		for _, namespace := range watched {
			if o.cluster.namespaces.StateOf(ctx, namespace) != namespaces.Served {
				continue
			}
			err := o.cluster.ListLive(ctx, blank, namespace, metav1.ListOptions{}, func(object plan.Object) { keys = append(keys, plan.KeyOf(object).String()) })
			if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
				break
			} else if err != nil {
				log.FromContext(ctx).Info("Cannot check for objects of NetBird's own operator", "kind", kind.Kind, "cause", err.Error())
			}
		}
		if len(keys) > 0 {
			log.FromContext(ctx).Info("Warning: the cluster has objects of a kind that this operator does not serve. Nothing keeps them up to date: run kubectl netbird convert",
				"kind", kind.Kind, "objects", problem.Summarize(keys, ", "))
		}
	}
}
