package testenv

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// ProxyDomain is the address of the reverse proxy in the specs.
const ProxyDomain = "proxy.example.test"

// DeclareGateway applies a Gateway of the class netbird-<class> for the router prod, which takes routes from every namespace.
func (e *Env) DeclareGateway(name, class string) Handle[*gatewayv1.Gateway] {
	GinkgoHelper()
	e.Applyf(`{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: %s}, spec: {gatewayClassName: netbird-%s,
		listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]}}`, name, class)
	return Object[*gatewayv1.Gateway](e, name)
}

// DeclareRoute applies an HTTPRoute. Its annotations and its spec are in YAML's flow style without the outer braces.
func (e *Env) DeclareRoute(name, annotations, spec string, args ...any) Handle[*gatewayv1.HTTPRoute] {
	GinkgoHelper()
	e.Applyf("{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: %s, annotations: {%s}}, spec: {%s}}", name, annotations, fmt.Sprintf(spec, args...))
	return Object[*gatewayv1.HTTPRoute](e, name)
}

// Published returns a handle on a PublishedRoute.
func (e *Env) Published(name string) Handle[*v1alpha1.PublishedRoute] {
	return Object[*v1alpha1.PublishedRoute](e, name)
}

// WaitRouteCondition waits until a route's first parent has a condition for the present spec, and returns its message.
func (e *Env) WaitRouteCondition(route, conditionType, reason string) (message string) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		var generation int64
		var status gatewayv1.RouteStatus
		if http, err := Object[*gatewayv1.HTTPRoute](e, route).Fetch(); err == nil {
			generation, status = http.Generation, http.Status.RouteStatus
		} else {
			tcp := Object[*gatewayv1.TCPRoute](e, route).Get()
			generation, status = tcp.Generation, tcp.Status.RouteStatus
		}
		var found metav1.Condition
		g.Expect(status.Parents).NotTo(BeEmpty())
		g.Expect(status.Parents[0].Conditions).To(ContainElement(And(HaveField("Type", conditionType), HaveField("Reason", reason), HaveField("ObservedGeneration", generation)), &found))
		message = found.Message
	}).Should(Succeed())
	return message
}

// WaitProgrammed waits until a route does what it says.
func (e *Env) WaitProgrammed(route string) {
	GinkgoHelper()
	e.WaitRouteCondition(route, "Programmed", "Programmed")
}

// ProxyServices lists the account's reverse-proxy services.
func (e *Env) ProxyServices() []netbirdserver.ProxyService {
	GinkgoHelper()
	return Must(e.NetBird.ProxyServices().List(e.Ctx))
}

// PutCertificate applies a TLS Secret with a new certificate that lasts a day, and returns that in PEM.
func (e *Env) PutCertificate(secret, name string) []byte {
	GinkgoHelper()
	data := simulate.TLSSecret(client.ObjectKey{}, time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour), name).Data
	e.Applyf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, type: kubernetes.io/tls, stringData: {tls.crt: %q, tls.key: %q}}", secret, data["tls.crt"], data["tls.key"])
	return data["tls.crt"]
}

// DeclareIngress applies an Ingress of the class internal. Its annotations are in YAML's flow style without the outer braces.
func (e *Env) DeclareIngress(name, annotations, host string) Handle[*networkingv1.Ingress] {
	GinkgoHelper()
	e.Apply(IngressManifest(name, annotations, host))
	return Object[*networkingv1.Ingress](e, name)
}

// IngressManifest sends a host to port 80 of the Service that has the Ingress's name.
func IngressManifest(name, annotations, host string) string {
	return fmt.Sprintf("---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s, annotations: {%s}}, spec: {ingressClassName: internal, "+
		"rules: [{host: %q, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %[1]s, port: {number: 80}}}}]}}]}}\n", name, annotations, host)
}
