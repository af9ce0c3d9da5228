package testenv

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Declare applies one object, whose spec is given in YAML's flow style without the outer braces.
func (e *Env) Declare(kind, name, spec string, args ...any) {
	GinkgoHelper()
	e.Apply(Manifest(kind, name, fmt.Sprintf(spec, args...)))
}

// DeclareRouter applies a NetworkRouter with one pod.
func (e *Env) DeclareRouter(name, spec string) {
	GinkgoHelper()
	e.Declare("NetworkRouter", name, "%s, %s", OnePod, spec)
}

// DeclareResource applies a NetworkResource behind the router of NewWithRouter.
func (e *Env) DeclareResource(name, spec string, args ...any) Handle[*v1alpha1.NetworkResource] {
	GinkgoHelper()
	e.Declare("NetworkResource", name, ViaProd+", "+spec, args...)
	return e.Resource(name)
}

// DeclarePolicy applies an AccessPolicy.
func (e *Env) DeclarePolicy(name, spec string, args ...any) Handle[*v1alpha1.AccessPolicy] {
	GinkgoHelper()
	e.Declare("AccessPolicy", name, spec, args...)
	return e.Policy(name)
}

// DeclareService applies a Service on TCP port 443, and returns its cluster IP.
func (e *Env) DeclareService(name string) string {
	GinkgoHelper()
	e.Declare("Service", name, "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]")
	return e.Service(name).Get().Spec.ClusterIP
}

// Expose gives devs a new Service, and returns its cluster IP.
func (e *Env) Expose(name string) string {
	GinkgoHelper()
	ip := e.DeclareService(name)
	e.DeclareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}]}]", name).WaitReady()
	return ip
}

// Allow sets one of the annotations that limit Namespace.
func (e *Env) Allow(annotation, list string) {
	GinkgoHelper()
	e.NamespaceObject().Edit(func(namespace *corev1.Namespace) {
		metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, annotation, list)
	})
}
