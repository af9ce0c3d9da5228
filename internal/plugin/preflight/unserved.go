package preflight

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/unserved"
)

const (
	exposeAnnotation = "netbird.io/expose"
	// The old operator's finalizers would keep these objects for ever.
	deleteFirst = "replace it, and delete it while NetBird's operator still runs to clean up after it"
)

func (c *checker) checkUnservedKinds(ctx context.Context) error {
	for _, kind := range unserved.Kinds {
		objects, err := kube.ListKind(ctx, c.cluster, kind, c.scope)
		if err := c.reportForbidden(kind.Kind+" objects", err); err != nil {
			return err
		}
		for _, object := range objects {
			c.add(Stops, kind.Kind, object, "this kind is not served, so nothing will keep the object up to date", deleteFirst)
		}
	}
	return nil
}

func (c *checker) checkExposedServices(ctx context.Context) error {
	services, err := kube.List[*corev1.Service](ctx, c.cluster, c.scope)
	for _, service := range services {
		if _, exposed := service.Annotations[exposeAnnotation]; exposed {
			c.add(Stops, "Service", service, "the annotation "+exposeAnnotation+" is not served",
				"replace it with "+v1alpha1.NetworkRouterAnnotation+", or with a NetworkResource")
		}
	}
	return err
}
