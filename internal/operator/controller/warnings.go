package controller

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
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

func mistakesOf(object client.Object) []string {
	return plan.Each(annotation.Mistakes(plan.KindOf(object), object.GetAnnotations(), object.GetLabels()), func(mistake *problem.Problem) string { return mistake.Message })
}

// watchAnnotatedIngresses looks once, since Ingresses are otherwise watched only for a resource that selects some.
func (o *operator) watchAnnotatedIngresses(ctx context.Context) {
	blank := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: networkingv1.SchemeGroupVersion.String(), Kind: hostname.IngressKind}}
	for _, namespace := range o.engine.Settings.Scopes() {
		var annotated bool
		if o.cluster.namespaces.StateOf(ctx, namespace) != namespaces.Served {
			continue
		}
		if err := o.cluster.ListLive(ctx, blank, namespace, metav1.ListOptions{}, func(ingress plan.Object) {
			annotated = annotated || len(ownAnnotations(ingress.GetAnnotations())) > 0
		}); err != nil {
			log.FromContext(ctx).V(1).Info("Cannot check the Ingresses for annotations", "cause", err.Error())
		}
		if annotated {
			o.cluster.namespaces.WatchIngresses(ctx, namespace)
			return
		}
	}
}

func (o *operator) warnOfUnserved(ctx context.Context) {
	for _, kind := range kinds.Unserved {
		var keys []string
		blank := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}}
		for _, namespace := range o.engine.Settings.Scopes() {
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
