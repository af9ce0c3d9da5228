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
	blanks := []plan.Object{&corev1.Namespace{}}
	for _, kind := range o.engine.Kinds {
		// A kind that is served in two versions is watched in the first.
		if !slices.ContainsFunc(blanks, func(blank plan.Object) bool { return plan.KindOf(blank) == plan.KindOf(kind.Blank) }) {
			blanks = append(blanks, kind.Blank)
		}
	}
	for _, blank := range blanks {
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
