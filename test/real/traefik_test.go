//go:build real

package real_test

import (
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// runTraefik serves the namespace's Ingresses of the class internal, and its Gateways of the class traefik. Like its chart, it has
// HTTP on the Service's port 80, and HTTPS on 443 with a certificate of its own.
func (s site) runTraefik() (clusterIP string) {
	GinkgoHelper()
	// Traefik serves no Gateway until it has these too.
	for _, path := range testenv.Must(cluster.GatewayCRDs("standard", "grpcroutes", "tlsroutes")) {
		s.Kubectl("apply", "--server-side", "-f", path)
		s.Kubectl("wait", "--for=condition=Established", "-f", path)
	}
	manifests := s.Expand(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: traefik}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: traefik},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: traefik, namespace: '${ns0}'}]}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: internal}, spec: {controller: traefik.io/ingress-controller}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: traefik}, spec: {controllerName: traefik.io/gateway-controller}}
---
{apiVersion: v1, kind: Service, metadata: {name: traefik}, spec: {selector: {app: traefik},
  ports: [{name: web, port: 80, targetPort: 8000}, {name: websecure, port: 443, targetPort: 8443}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: traefik, labels: {app: traefik}}, spec: {serviceAccountName: traefik, nodeSelector: {role: system}, terminationGracePeriodSeconds: 1,
  containers: [{name: traefik, image: "` + bed.TraefikImage() + `", readinessProbe: {tcpSocket: {port: 8000}, periodSeconds: 1}, args: [
    --global.checkNewVersion=false, --global.sendAnonymousUsage=false, --providers.kubernetesIngress, --providers.kubernetesGateway,
    "--entryPoints.web.address=:8000", "--entryPoints.websecure.address=:8443", --entryPoints.websecure.http.tls=true]}]}}`)
	s.Apply(manifests)
	DeferCleanup(s.Delete, manifests)
	s.Kubectl("wait", "--for=condition=Ready", "pod/traefik", "--timeout=2m")
	return s.Service("traefik").Get().Spec.ClusterIP
}

// serve runs an app with a Service, both of that name.
func (s site) serve(app string) {
	GinkgoHelper()
	s.runApp(app)
	s.declare("Service", app, "selector: {app: %s}, "+webPorts, app)
}

// browse returns a page, or its status if that is not 200. Edits change the request.
func browse(browser *http.Client, url string, edits ...func(*http.Request)) func() (string, error) {
	return func() (string, error) {
		request, err := http.NewRequest(http.MethodGet, url, nil) //nolint:noctx // The browser has a time-out.
		if err != nil {
			return "", err
		}
		for _, edit := range edits {
			edit(request)
		}
		page, err := browser.Do(request)
		if err != nil {
			return "", err
		}
		return readPage(page)
	}
}

func readPage(page *http.Response) (string, error) {
	defer page.Body.Close()
	text, err := io.ReadAll(page.Body)
	if page.StatusCode != http.StatusOK {
		return page.Status, err
	}
	return string(text), err
}

func withHost(host string) func(*http.Request) {
	return func(request *http.Request) { request.Host = host }
}
