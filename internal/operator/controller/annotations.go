package controller

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
)

// warnOfAnnotations gives an annotation without effect one Event when it appears, and one when this process begins to lead.
func (o *operator) warnOfAnnotations(ctx context.Context) error {
	for _, blank := range o.engine.Kinds.Blanks(&corev1.Namespace{}) {
		if _, err := watch(ctx, o.cluster.namespaces, blank, o.announceMistakes); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func (o *operator) announceMistakes(before, after plan.Object, _ bool) {
	if after == nil || before != nil && !plan.MetadataChanged(before, after) {
		return
	}
	for _, message := range mistakesOf(after) {
		if before == nil || !slices.Contains(mistakesOf(before), message) {
			o.cluster.Event(after, corev1.EventTypeWarning, annotation.Unknown, message)
		}
	}
}

func mistakesOf(object client.Object) (messages []string) {
	for _, mistake := range annotation.Mistakes(plan.KindOf(object), object.GetAnnotations(), object.GetLabels()) {
		messages = append(messages, mistake.Message)
	}
	return messages
}
