package preflight

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/address"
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
	case service.Spec.Type == corev1.ServiceTypeExternalName || len(service.Spec.Selector) == 0:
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
	for _, forms := range c.routedForms(service) {
		if refusal := limits.CheckAddress(resource.RouterKey().Namespace == resource.Namespace, forms...); refusal != nil {
			allowed := append(tenancy.SplitList(limits.Annotations[v1alpha1.AllowedAddressesAnnotation]), forms[0].String())
			c.addWithdrawn(resource, fmt.Sprintf("Service %s can point anywhere, and %v", kube.Key(service), refusal),
				terminal.Command("kubectl", "annotate", "--overwrite", "namespace", resource.Namespace, v1alpha1.AllowedAddressesAnnotation+"="+strings.Join(allowed, ",")))
		}
	}
	return nil
}

// routedForms returns each address that would be routed, in the forms of which one must be allowed.
func (c *checker) routedForms(service *corev1.Service) (routed [][]address.Address) {
	add := func(texts ...string) {
		var forms []address.Address
		for _, text := range texts {
			if form, err := address.Parse(text); err == nil {
				forms = append(forms, form)
			}
		}
		if len(forms) > 0 {
			routed = append(routed, forms)
		}
	}
	if ip := service.Spec.ClusterIP; ip == "" || ip == corev1.ClusterIPNone {
		add(service.Spec.ExternalName, service.Name+"."+service.Namespace+"."+c.ClusterDNS)
		return routed
	}
	for _, ip := range service.Spec.ClusterIPs {
		add(ip)
	}
	return routed
}
