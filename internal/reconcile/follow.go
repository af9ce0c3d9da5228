package reconcile

import (
	"cmp"
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Follow plans an object of another project's kind, such as a Service, from Kubernetes alone, and writes its children.
// It has no status for us, so what is wrong is in the notices.
func (e *Engine) Follow(ctx context.Context, kind *plan.Kind, object plan.Object, watcher *wake.Watcher) (plan.Result, error) {
	cluster := &reader{ctx: ctx, engine: e, watcher: watcher}
	observer := &plan.Observer{Input: e.input(cluster), Reader: cluster, Object: object}
	result := kind.Plan(observer.Input, object, kind.Observe(observer, object).Plan)
	if cluster.err != nil {
		return plan.Result{}, cluster.err
	}
	for _, change := range result.Children {
		// Each write may depend on the one before it.
		if err := e.writeChild(ctx, object, change); err != nil {
			return result, cmp.Or(result.Problems, err)
		}
	}
	return result, result.Problems
}

// Followed returns the objects of such a kind to plan when one changes: the object itself, or those that it triggers.
func (e *Engine) Followed(ctx context.Context, kind *plan.Kind, changed plan.Object) (keys []types.NamespacedName) {
	cluster := &reader{ctx: ctx, engine: e}
	for _, trigger := range kind.Triggers {
		if reflect.TypeOf(trigger.Blank) == reflect.TypeOf(changed) {
			keys = append(keys, trigger.Keys(cluster, changed)...)
		}
	}
	// After an error, the plan reports it.
	if reflect.TypeOf(kind.Blank) == reflect.TypeOf(changed) && (kind.Follows == nil || kind.Follows(cluster, changed) || cluster.err != nil) {
		keys = append(keys, plan.KeyOf(changed))
	}
	return keys
}
