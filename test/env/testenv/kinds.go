package testenv

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Group names a Group in Namespace.
func (e *Env) Group(name string) Handle[*v1alpha1.Group] {
	return Object[*v1alpha1.Group](e, name)
}

// SetupKey names a SetupKey in Namespace.
func (e *Env) SetupKey(name string) Handle[*v1alpha1.SetupKey] {
	return Object[*v1alpha1.SetupKey](e, name)
}

// Router names a NetworkRouter in Namespace.
func (e *Env) Router(name string) Handle[*v1alpha1.NetworkRouter] {
	return Object[*v1alpha1.NetworkRouter](e, name)
}

// Resource names a NetworkResource in Namespace.
func (e *Env) Resource(name string) Handle[*v1alpha1.NetworkResource] {
	return Object[*v1alpha1.NetworkResource](e, name)
}

// Policy names an AccessPolicy in Namespace.
func (e *Env) Policy(name string) Handle[*v1alpha1.AccessPolicy] {
	return Object[*v1alpha1.AccessPolicy](e, name)
}

// Zone names a DNSZone in Namespace.
func (e *Env) Zone(name string) Handle[*v1alpha1.DNSZone] {
	return Object[*v1alpha1.DNSZone](e, name)
}

// Nameservers names a NameserverGroup in Namespace.
func (e *Env) Nameservers(name string) Handle[*v1alpha1.NameserverGroup] {
	return Object[*v1alpha1.NameserverGroup](e, name)
}

// ReverseProxy names a ReverseProxy in Namespace.
func (e *Env) ReverseProxy(name string) Handle[*v1alpha1.ReverseProxy] {
	return Object[*v1alpha1.ReverseProxy](e, name)
}

// Service names a Service in Namespace.
func (e *Env) Service(name string) Handle[*corev1.Service] {
	return Object[*corev1.Service](e, name)
}

// Secret names a Secret in Namespace.
func (e *Env) Secret(name string) Handle[*corev1.Secret] {
	return Object[*corev1.Secret](e, name)
}

// Deployment names a Deployment in Namespace.
func (e *Env) Deployment(name string) Handle[*appsv1.Deployment] {
	return Object[*appsv1.Deployment](e, name)
}

// Pods lists the pods of Namespace, or of the namespace that an option gives.
func (e *Env) Pods(options ...client.ListOption) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	options = append([]client.ListOption{client.InNamespace(e.Namespace)}, options...)
	Expect(e.Client.List(e.Ctx, &pods, options...)).To(Succeed())
	return pods.Items
}

// NamespaceObject names Namespace itself.
func (e *Env) NamespaceObject() Handle[*corev1.Namespace] {
	return Object[*corev1.Namespace](e, e.Namespace).In("")
}
