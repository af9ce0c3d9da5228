package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/unserved"
)

func warnOfUnserved(ctx context.Context, o *scope.Operator) {
	for _, kind := range unserved.Kinds {
		objects, err := o.ListUnserved(ctx, kind)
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
