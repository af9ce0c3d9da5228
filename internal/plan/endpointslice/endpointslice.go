// Package endpointslice keeps the EndpointSlices of a Service that has no selector.
package endpointslice

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Desired returns live with the metadata of a Service's slice. It belongs to the Service, so that it never leads someone else's of that name.
func Desired(service *corev1.Service, live *discoveryv1.EndpointSlice, name, manager string, ownLabels map[string]string) *discoveryv1.EndpointSlice {
	slice := live.DeepCopy()
	slice.Name, slice.Namespace, slice.Labels = name, service.Namespace, labels.Merge(live.Labels, ownLabels)
	slice.Labels[discoveryv1.LabelServiceName], slice.Labels[discoveryv1.LabelManagedBy] = service.Name, manager
	slice.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: plan.KindOf(service), Name: service.Name, UID: service.UID, Controller: new(true)}}
	return slice
}

func Save(p *plan.Planner, live, desired *discoveryv1.EndpointSlice) error {
	if equality.Semantic.DeepEqual(live, desired) {
		return nil
	}
	return p.ChangeChild(desired.Name, plan.ChildChange{Live: live, Save: desired})
}

func Delete(p *plan.Planner, unwanted []discoveryv1.EndpointSlice) (err error) {
	for i := range unwanted {
		err = errors.Join(err, p.ChangeChild(unwanted[i].Name, plan.ChildChange{Live: &unwanted[i]}))
	}
	return err
}

// OfService returns, by name, those of a Service's slices that Kubernetes does not make from a selector.
func OfService(cluster plan.Cluster, service types.NamespacedName) []discoveryv1.EndpointSlice {
	found := plan.Find[*discoveryv1.EndpointSlice](cluster, plan.CustomSlices, service.String())
	return plan.Each(found, func(slice *discoveryv1.EndpointSlice) discoveryv1.EndpointSlice { return *slice })
}
