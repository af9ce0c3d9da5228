package legacy

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Example is a router edge with two pods, a Service shop in a group storefront, and a key builders.
// Its override names both of the containers that this operator's pods lack.
func Example() Installation {
	const generated = "networkrouter-id-network-0badcafe"
	manifest := strings.NewReplacer(
		"GENERATED", generated,
		"OWNED_BY_ROUTER", ownedBy("NetworkRouter", "edge", "uid-router"),
		"OWNED_BY_CHILD_KEY", ownedBy("SetupKey", "networkrouter-edge", "uid-child-key"),
		"OWNED_BY_KEY", ownedBy("SetupKey", "builders", "uid-key"),
		"SECRET_OF_CHILD_KEY", base64.StdEncoding.EncodeToString([]byte("AAAAA")),
		"SECRET_OF_KEY", base64.StdEncoding.EncodeToString([]byte("BBBBB")),
		"SELECTOR", "{app.kubernetes.io/name: networkrouter, app.kubernetes.io/instance: edge}",
	).Replace(exampleManifest)
	return Installation{Manifest: manifest, Account: netbirdserver.Account{
		Networks: []netbirdserver.Network{{ID: "id-network", Name: "edge", Routers: netbirdserver.IDs{"id-entry"}, Resources: netbirdserver.IDs{"id-resource"}}},
		Groups:   []netbirdserver.Group{{ID: "id-all", Name: "All"}, {ID: "id-peers", Name: generated}, {ID: "id-storefront", Name: "storefront"}},
		Routers:  []netbirdserver.Router{{ID: "id-entry", PeerGroups: netbirdserver.IDs{"id-peers"}, Metric: 9999, Masquerade: true, Enabled: true}},
		Resources: []netbirdserver.Resource{{
			ID: "id-resource", Name: "7c0ffee0-0000-4000-8000-000000000000", Description: "shop/default",
			Address: "10.96.200.200/32", Enabled: true, Groups: netbirdserver.IDs{"id-storefront"},
		}},
		SetupKeys: []netbirdserver.SetupKey{
			{ID: "id-child-key", Name: generated, Key: "AAAAA****", Type: netbirdserver.KeyReusable, Ephemeral: true, AutoGroups: netbirdserver.IDs{"id-peers"}},
			{ID: "id-key", Name: "builders", Key: "BBBBB****", Type: netbirdserver.KeyReusable, Expires: time.Now(), AutoGroups: netbirdserver.IDs{"id-storefront"}},
		},
		Zones: []netbirdserver.Zone{{
			ID: "id-zone", Name: "Edge services", Domain: "edge.example.test", Enabled: true, DistributionGroups: netbirdserver.IDs{"id-all"},
			Records: []netbirdserver.Record{{ID: "id-record", Name: "shop.default.edge.example.test", Type: "A", Content: "10.96.200.200", TTL: 300}},
		}},
	}}
}

func ownedBy(kind, name, uid string) string {
	return "ownerReferences: [{apiVersion: netbird.io/v1alpha1, kind: " + kind + ", name: " + name + ", uid: " + uid + ", controller: true, blockOwnerDeletion: true}]"
}

const exampleManifest = `
apiVersion: v1
kind: Service
metadata: {name: shop}
spec: {clusterIP: 10.96.200.200, ports: [{port: 443}]}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: edge, uid: uid-router}
spec:
  dnsZoneRef: {name: Edge services}
  workloadOverride:
    replicas: 2
    podTemplate:
      spec:
        initContainers: [{name: resolv-conf, resources: {limits: {memory: 16Mi}}}]
        containers: [{name: kube-egress-forwarder, resources: {limits: {memory: 64Mi}}}]
status: {networkID: id-network, routingPeerID: id-entry}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: networkrouter-edge, OWNED_BY_ROUTER}
spec: {name: GENERATED}
status: {groupID: id-peers}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: networkrouter-edge, uid: uid-child-key, OWNED_BY_ROUTER}
spec: {name: GENERATED, ephemeral: true, autoGroups: [{id: id-peers}]}
status: {setupKeyID: id-child-key}
---
apiVersion: v1
kind: Secret
metadata: {name: setup-key-networkrouter-edge, OWNED_BY_CHILD_KEY}
data: {setup-key: SECRET_OF_CHILD_KEY}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: storefront}
spec: {name: storefront}
status: {groupID: id-storefront}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: builders, uid: uid-key}
spec: {name: builders, duration: 720h, autoGroups: [{name: storefront}]}
status: {setupKeyID: id-key}
---
apiVersion: v1
kind: Secret
metadata: {name: setup-key-builders, OWNED_BY_KEY}
data: {setup-key: SECRET_OF_KEY}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: shop}
spec: {networkRouterRef: {name: edge, namespace: default}, serviceRef: {name: shop}, groups: [{localRef: {name: storefront}}]}
status: {networkID: id-network, resourceID: id-resource, dnsZoneID: id-zone, dnsRecordID: id-record}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: networkrouter-edge-forwarder, OWNED_BY_ROUTER}
---
apiVersion: v1
kind: Service
metadata: {name: networkrouter-edge-forwarder, OWNED_BY_ROUTER}
spec: {clusterIP: None, selector: SELECTOR}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: networkrouter-edge, labels: SELECTOR, OWNED_BY_ROUTER}
spec: {maxUnavailable: 1, selector: {matchLabels: SELECTOR}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: networkrouter-edge, labels: SELECTOR, OWNED_BY_ROUTER}
spec:
  replicas: 2
  selector: {matchLabels: SELECTOR}
  template:
    metadata: {labels: SELECTOR}
    spec:
      serviceAccountName: networkrouter-edge-forwarder
      initContainers: [{name: resolv-conf, image: registry.example/netbird:old}]
      containers:
        - name: netbird
          image: registry.example/netbird:old
          env: [{name: NB_SETUP_KEY, valueFrom: {secretKeyRef: {name: setup-key-networkrouter-edge, key: setup-key}}}]
        - {name: kube-egress-forwarder, image: registry.example/forwarder:old}
`

// EgressCRD defines NetworkEgress without a schema, and stands in for any CRD of NetBird's own operator.
const EgressCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: networkegresses.netbird.io}
spec:
  group: netbird.io
  scope: Namespaced
  names: {kind: NetworkEgress, plural: networkegresses}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`
