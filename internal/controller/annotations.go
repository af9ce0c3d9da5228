package controller

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
)

const unknownAnnotation = "UnknownAnnotation"

func ownKinds() []client.Object {
	return []client.Object{
		&v1alpha1.AccessPolicy{}, &v1alpha1.DNSZone{}, &v1alpha1.Group{}, &v1alpha1.NetworkResource{}, &v1alpha1.NetworkRouter{}, &v1alpha1.SetupKey{},
		&v1alpha1.ClusterProxy{}, &v1alpha1.NetworkEgress{}, &v1alpha1.SidecarProfile{}, &v1alpha1.PublishedRoute{},
	}
}

// warnOfAnnotations gives an annotation without effect one Event when it appears, and one when this process begins to lead.
func warnOfAnnotations(informers cache.Informers, o *scope.Operator) manager.RunnableFunc {
	handler := toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) { announceMistakes(o, object.(client.Object), nil) },
		UpdateFunc: func(before, after any) {
			announceMistakes(o, after.(client.Object), mistakesOf(before.(client.Object)))
		},
	}
	return func(ctx context.Context) error {
		kinds := append(ownKinds(), &corev1.Namespace{}, &corev1.Service{})
		if o.Settings.GatewayAPI {
			kinds = append(kinds, &gatewayv1.Gateway{}, &gatewayv1.HTTPRoute{}, &gatewayv1.TCPRoute{})
		}
		for _, blank := range kinds {
			informer, err := informers.GetInformer(ctx, blank)
			if err == nil {
				_, err = informer.AddEventHandler(handler)
			}
			if err != nil && ctx.Err() == nil {
				return fmt.Errorf("watching the annotations of each %s: %w", plan.KindOf(blank), err)
			}
		}
		return nil
	}
}

func mistakesOf(object client.Object) []string {
	return annotation.Mistakes(plan.KindOf(object), object.GetAnnotations(), object.GetLabels())
}

func announceMistakes(o *scope.Operator, object client.Object, announced []string) {
	for _, message := range mistakesOf(object) {
		switch namespace, isNamespace := object.(*corev1.Namespace); {
		case slices.Contains(announced, message):
		case isNamespace:
			o.WarnNamespace(namespace, unknownAnnotation, message)
		default:
			o.Recorder.Event(object, corev1.EventTypeWarning, unknownAnnotation, message)
		}
	}
}
