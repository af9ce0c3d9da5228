package legacy

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// WithWorkloads adds to Example a ClusterProxy, a SidecarProfile, and an HTTPRoute that publishes a Service blog.
func WithWorkloads(example Installation) Installation {
	const hostname = "blog." + testenv.ProxyDomain
	example.Manifest += strings.NewReplacer(
		"OWNED_BY_PROXY", ownedBy("ClusterProxy", "api", "uid-proxy"), "HOSTNAME", hostname,
		"SELECTOR", "{app.kubernetes.io/name: clusterproxy, app.kubernetes.io/instance: api}",
	).Replace(workloadsManifest)
	account := &example.Account
	account.Networks[0].Resources = append(account.Networks[0].Resources, "id-blog")
	account.Resources = append(account.Resources, netbirdserver.Resource{ID: "id-blog", Name: "blog", Address: "10.96.200.201/32", Enabled: true})
	account.SetupKeys = append(account.SetupKeys, netbirdserver.SetupKey{
		ID: "id-proxy-key", Name: "clusterproxy-0a1b2c3d", Key: "DDDDD****", Type: netbirdserver.KeyReusable, Ephemeral: true, AllowExtraDNSLabels: true,
	})
	example.ProxyServices = []netbirdserver.ProxyService{{
		Name: hostname, Domain: hostname, Enabled: true, Targets: []netbirdserver.ProxyTarget{{ID: "id-blog", Type: "host", Protocol: "http", Enabled: true}},
	}}
	return example
}

// Beside returns both installations in one cluster and one account.
func (i Installation) Beside(other Installation) Installation {
	a, b := i.Account, other.Account
	return Installation{Manifest: i.Manifest + "---" + other.Manifest, ProxyServices: slices.Concat(i.ProxyServices, other.ProxyServices), Account: netbirdserver.Account{
		Groups: slices.Concat(a.Groups, b.Groups), SetupKeys: slices.Concat(a.SetupKeys, b.SetupKeys), Networks: slices.Concat(a.Networks, b.Networks),
		Routers: slices.Concat(a.Routers, b.Routers), Resources: slices.Concat(a.Resources, b.Resources), Zones: slices.Concat(a.Zones, b.Zones),
		Policies: slices.Concat(a.Policies, b.Policies),
	}}
}

const workloadsManifest = `
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {name: api, uid: uid-proxy}
spec: {clusterName: prod-eu, serviceAccountName: api-proxy, workloadOverride: {replicas: 1}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: api-proxy}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: clusterproxy-api, uid: uid-key-of-proxy, OWNED_BY_PROXY}
spec: {name: clusterproxy-0a1b2c3d, ephemeral: true, allowExtraDnsLabels: true}
status: {setupKeyID: id-proxy-key}
---
apiVersion: v1
kind: Secret
metadata:
  name: setup-key-clusterproxy-api
  ownerReferences: [{apiVersion: netbird.io/v1alpha1, kind: SetupKey, name: clusterproxy-api, uid: uid-key-of-proxy, controller: true}]
data: {setup-key: REREREQ=}
---
apiVersion: v1
kind: Secret
metadata: {name: clusterproxy-api, OWNED_BY_PROXY}
stringData: {api-key: old-token}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: clusterproxy-api, OWNED_BY_PROXY}
spec:
  replicas: 1
  selector: {matchLabels: SELECTOR}
  template:
    metadata: {labels: SELECTOR}
    spec:
      serviceAccountName: api-proxy
      containers:
        - name: proxy
          image: registry.example/proxy:old
          env: [{name: NB_SETUP_KEY, valueFrom: {secretKeyRef: {name: setup-key-clusterproxy-api, key: setup-key}}}]
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: builders}
spec: {setupKeyRef: {name: builders}, podSelector: {matchLabels: {app: builder}}}
---
apiVersion: v1
kind: Service
metadata: {name: blog, uid: uid-blog}
spec: {clusterIP: 10.96.200.201, selector: {app: blog}, ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public, finalizers: [finalizers.netbird.io/gatewayclass]}
spec: {controllerName: gateway.netbird.io/controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: internet, finalizers: [finalizers.netbird.io/gateway]}
spec: {gatewayClassName: netbird-public, listeners: [{name: edge, protocol: gateway.netbird.io/NetworkRouter, port: 1}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog, uid: uid-route, finalizers: [finalizers.netbird.io/httproute]}
spec: {parentRefs: [{name: internet}], hostnames: [HOSTNAME], rules: [{backendRefs: [{name: blog, port: 80}]}]}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata:
  name: blog
  ownerReferences:
    - {apiVersion: v1, kind: Service, name: blog, uid: uid-blog, controller: true}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: blog, uid: uid-route}
spec: {networkRouterRef: {name: edge, namespace: default}, serviceRef: {name: blog}}
status: {networkID: id-network, resourceID: id-blog}
`
