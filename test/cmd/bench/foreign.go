package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const targetForeign = 20_000

func runForeign(ctx context.Context, o options) (table, error) {
	log.Print("foreign: starting a cluster")
	return comparePeaks(ctx, o, fmt.Sprintf("%d Services that are not ours, with their EndpointSlices", o.foreign), o.foreign >= targetForeign, targetForeign,
		func(e *environment) error {
			return inParallel(ctx, o.foreign, func(i int) error { return e.createForeignService(ctx, i) })
		})
}

// createForeignService makes one as a chart would, and the slice that Kubernetes gives it.
func (e *environment) createForeignService(ctx context.Context, i int) error {
	service := &corev1.Service{ObjectMeta: inTeam("other", i)}
	service.Spec.Selector = map[string]string{"app.kubernetes.io/name": "other", "app.kubernetes.io/instance": service.Name}
	// The API server takes minutes to find so many free addresses by itself.
	service.Spec.ClusterIP = fmt.Sprintf("10.96.%d.%d", 1+i/250, 1+i%250)
	service.Spec.Ports = []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromString("http")}}
	service.Labels, service.Annotations = service.Spec.Selector, map[string]string{"meta.helm.sh/release-name": service.Name}
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: inTeam("other", i), AddressType: discoveryv1.AddressTypeIPv4, Ports: []discoveryv1.EndpointPort{{Name: new("http"), Port: new(int32(8080))}},
		Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"10.244.0.10"}}, {Addresses: []string{"10.244.1.10"}}},
	}
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: service.Name, discoveryv1.LabelManagedBy: "endpointslice-controller.k8s.io"}
	err := e.cluster.Client.Create(ctx, service)
	if apierrors.IsInvalid(err) {
		// One of ours has the address.
		service.Spec.ClusterIP = ""
		err = e.cluster.Client.Create(ctx, service)
	}
	return errors.Join(err, e.cluster.Client.Create(ctx, slice))
}
