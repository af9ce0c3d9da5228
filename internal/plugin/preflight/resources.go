package preflight

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
)

func (c *checker) checkResources(ctx context.Context) error {
	resources, err := kube.List[*v1alpha1.NetworkResource](ctx, c.cluster, c.scope)
	if err != nil {
		return err
	}
	for _, resource := range resources {
		if err := c.reportForbidden(v1alpha1.NetworkResourceKind+" "+kube.Key(resource), c.checkResource(ctx, resource)); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) addWithdrawn(resource *v1alpha1.NetworkResource, cause, fix string) {
	c.add(Stops, v1alpha1.NetworkResourceKind, resource, "it will be withdrawn: "+cause, fix)
}

func (c *checker) checkResource(ctx context.Context, resource *v1alpha1.NetworkResource) error {
	router, err := kube.Get[*v1alpha1.NetworkRouter](ctx, c.cluster, resource.RouterKey())
	if err != nil {
		return err
	}
	if router == nil {
		c.addWithdrawn(resource, fmt.Sprintf("NetworkRouter %s does not exist", resource.RouterKey()), "create the router, or delete the resource")
	}
	// Only this operator has resources without a Service.
	if resource.Spec.ServiceRef == nil {
		return nil
	}
	key := client.ObjectKey{Namespace: resource.Namespace, Name: resource.Spec.ServiceRef.Name}
	service, err := kube.Get[*corev1.Service](ctx, c.cluster, key)
	switch {
	case err != nil:
		return err
	case service == nil:
		c.addWithdrawn(resource, fmt.Sprintf("Service %s does not exist", key), "create the Service, or delete the resource")
	case service.Spec.Type == corev1.ServiceTypeExternalName || len(service.Spec.Selector) == 0 || resource.Spec.Via == v1alpha1.ViaLoadBalancer:
		return c.checkAddresses(ctx, resource, service)
	}
	return nil
}

// checkAddresses is for a Service that can point anywhere, which counts as an address.
func (c *checker) checkAddresses(ctx context.Context, resource *v1alpha1.NetworkResource, service *corev1.Service) error {
	namespace, err := kube.Get[*corev1.Namespace](ctx, c.cluster, client.ObjectKey{Name: resource.Namespace})
	if err != nil {
		return err
	}
	limits := tenancy.Limits{Namespace: resource.Namespace, Restricted: c.RestrictNamespaces}
	if namespace != nil {
		limits.Annotations = namespace.Annotations
	}
	refused, exceeded := plan.CheckService(limits, service, resource.Spec.Via, c.ClusterDNS, resource.RouterKey().Namespace == resource.Namespace)
	if exceeded == nil {
		return nil
	}
	allowed := tenancy.SplitList(limits.Annotations[v1alpha1.AllowedAddressesAnnotation])
	for _, each := range refused {
		allowed = append(allowed, each.String())
	}
	fix := terminal.Command("kubectl", "annotate", "--overwrite", "namespace", resource.Namespace, v1alpha1.AllowedAddressesAnnotation+"="+strings.Join(allowed, ","))
	if len(refused) == 0 {
		fix = "correct the Service"
	}
	c.addWithdrawn(resource, exceeded.Error(), fix)
	return nil
}
