package convert

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

func (c *converter) convertRoutingPeer(old *nbRoutingPeer) error {
	template, err := podTemplateOf(old.Spec)
	if err != nil {
		return err
	}
	network := c.networkOf(old)
	router := &v1alpha1.NetworkRouter{Spec: v1alpha1.NetworkRouterSpec{
		NetworkName: network, Mode: v1alpha1.RouterModeNetAdmin,
		// Policies may name the old peers' group, and it routes the network until the router entry is adopted.
		Groups:           []v1alpha1.GroupReference{{Name: network}},
		WorkloadOverride: &v1alpha1.WorkloadOverride{Replicas: old.Spec.Replicas, Labels: old.Spec.Labels, Annotations: old.Spec.Annotations, PodTemplate: template},
	}}
	if old.Spec.Privileged {
		router.Spec.Mode = v1alpha1.RouterModePrivileged
	}
	if ptr.Deref(old.Spec.Replicas, 1) < 1 {
		router.Spec.Suspend, router.Spec.WorkloadOverride.Replicas = true, nil
		c.out.Notef("%s has no replicas, which a NetworkRouter cannot have, so that is suspended", old)
	}
	c.ensureGroup(old.Namespace, network, old)
	c.add(router, old.Namespace, old.Name, old, old.Status.NetworkID, old.Status.RouterID)
	c.routers[old] = router

	built, err := workload.Build(router, workload.Settings{}, "")
	if err != nil {
		c.out.Notef("%s: correct the NetworkRouter before you apply it: %v", old, err)
	}
	for _, warning := range built.Warnings {
		c.out.Notef("%s: %s", old, warning)
	}
	c.out.Notef("routing pods will have the label app.kubernetes.io/name=networkrouter in place of netbird-router. Update any NetworkPolicy that selects them")
	if id := old.Status.SetupKeyID; id != "" {
		c.out.Notef("%s: its setup key %q (%s) is not carried over. Delete that in the dashboard once its pods are gone", old, network, id)
	}
	return nil
}

// networkOf returns the name of the network, which is also that of its peers' group.
func (c *converter) networkOf(old *nbRoutingPeer) string {
	if name := c.groupBehind(old.Namespace, old.Name); name != "" {
		return name
	}
	if c.NamespacedNetworks {
		return c.clusterName() + "-" + old.Namespace
	}
	return c.clusterName()
}

func podTemplateOf(spec routingPeerSpec) (*runtime.RawExtension, error) {
	// Unlike a PodSpec, this leaves containers out if there are none. A null would delete them.
	type podSpec struct {
		NodeSelector map[string]string   `json:"nodeSelector,omitempty"`
		Tolerations  []corev1.Toleration `json:"tolerations,omitempty"`
		Volumes      []corev1.Volume     `json:"volumes,omitempty"`
		Containers   []corev1.Container  `json:"containers,omitempty"`
	}
	template := struct {
		Metadata metav1.ObjectMeta `json:"metadata,omitzero"`
		Spec     podSpec           `json:"spec,omitzero"`
	}{metav1.ObjectMeta{Labels: spec.Labels}, podSpec{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations, Volumes: spec.Volumes}}
	if len(spec.VolumeMounts) > 0 || !equality.Semantic.DeepEqual(spec.Resources, corev1.ResourceRequirements{}) {
		template.Spec.Containers = []corev1.Container{{Name: workload.ClientContainer, Resources: spec.Resources, VolumeMounts: spec.VolumeMounts}}
	}
	encoded, err := json.Marshal(template)
	if err != nil || string(encoded) == "{}" {
		return nil, err
	}
	return &runtime.RawExtension{Raw: encoded}, nil
}

// routerFor returns nil for a resource in a network that no NBRoutingPeer has.
func (c *converter) routerFor(resource *nbResource) (*v1alpha1.NetworkRouter, error) {
	namespace := c.operatorNamespace()
	if c.NamespacedNetworks {
		namespace = resource.Namespace
	}
	fits := []func(*nbRoutingPeer) bool{func(old *nbRoutingPeer) bool {
		return old.Status.NetworkID != "" && old.Status.NetworkID == resource.Spec.NetworkID
	}}
	// A file does not tell which router a network's id belongs to.
	if !c.running {
		fits = append(fits,
			func(old *nbRoutingPeer) bool { return old.Namespace == namespace && old.Name == defaultRouter },
			func(old *nbRoutingPeer) bool { return old.Namespace == namespace },
			func(*nbRoutingPeer) bool { return !c.NamespacedNetworks })
	}
	for rank, fit := range fits {
		if i := slices.IndexFunc(c.routingPeers, fit); i >= 0 {
			if rank > 0 && len(c.routingPeers) > 1 && (resource.Spec.NetworkID != "" || !c.NamespacedNetworks) {
				c.out.Notef("%s: the input does not show which router it has, so it gets that of %s", resource, c.routingPeers[i])
			}
			return c.routers[c.routingPeers[i]], nil
		}
	}
	if c.running {
		return nil, nil
	}
	made := newOld[routingPeerSpec, routingPeerStatus](routingPeerKind, namespace, defaultRouter, routingPeerSpec{})
	c.out.Notef("%s is not in the input, so it is converted with its defaults", made)
	c.routingPeers = append(c.routingPeers, made)
	err := c.convertRoutingPeer(made)
	return c.routers[made], err
}
