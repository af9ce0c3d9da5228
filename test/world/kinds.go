package world

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Group names a Group in Namespace.
func (w *World) Group(name string) Handle[*v1alpha1.Group] {
	return Object[*v1alpha1.Group](w, name)
}

// SetupKey names a SetupKey in Namespace.
func (w *World) SetupKey(name string) Handle[*v1alpha1.SetupKey] {
	return Object[*v1alpha1.SetupKey](w, name)
}

// Router names a NetworkRouter in Namespace.
func (w *World) Router(name string) Handle[*v1alpha1.NetworkRouter] {
	return Object[*v1alpha1.NetworkRouter](w, name)
}

// Resource names a NetworkResource in Namespace.
func (w *World) Resource(name string) Handle[*v1alpha1.NetworkResource] {
	return Object[*v1alpha1.NetworkResource](w, name)
}

// Policy names an AccessPolicy in Namespace.
func (w *World) Policy(name string) Handle[*v1alpha1.AccessPolicy] {
	return Object[*v1alpha1.AccessPolicy](w, name)
}

// Zone names a DNSZone in Namespace.
func (w *World) Zone(name string) Handle[*v1alpha1.DNSZone] {
	return Object[*v1alpha1.DNSZone](w, name)
}

// Service names a Service in Namespace.
func (w *World) Service(name string) Handle[*corev1.Service] {
	return Object[*corev1.Service](w, name)
}

// Secret names a Secret in Namespace.
func (w *World) Secret(name string) Handle[*corev1.Secret] {
	return Object[*corev1.Secret](w, name)
}

// Deployment names a Deployment in Namespace.
func (w *World) Deployment(name string) Handle[*appsv1.Deployment] {
	return Object[*appsv1.Deployment](w, name)
}

// Pods lists the pods of Namespace, or of the namespace that an option gives.
func (w *World) Pods(options ...client.ListOption) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	options = append([]client.ListOption{client.InNamespace(w.Namespace)}, options...)
	Expect(w.Client.List(w.Ctx, &pods, options...)).To(Succeed())
	return pods.Items
}
