package legacy

import "strings"

// WithEgress adds to Example a NetworkEgress ledger, and the rest of what the forwarder in its router's pods has.
func WithEgress(example Installation) Installation {
	example.Manifest = strings.Replace(example.Manifest,
		"kind: Service\nmetadata: {name: networkrouter-edge-forwarder,", "kind: Service\nmetadata: {name: networkrouter-edge-forwarder, uid: uid-forwarder,", 1)
	example.Manifest += strings.NewReplacer(
		"OWNED_BY_ROUTER", ownedBy("NetworkRouter", "edge", "uid-router"),
		"OWNED_BY_EGRESS", ownedBy("NetworkEgress", "ledger", "uid-egress"),
		"OF_ROUTER", "netbird.io/egress-router-name: edge, netbird.io/egress-router-namespace: default",
	).Replace(egressManifest)
	return example
}

const egressManifest = `
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: networkrouter-edge-forwarder
  ownerReferences: [{apiVersion: v1, kind: Service, name: networkrouter-edge-forwarder, uid: uid-forwarder, controller: true}]
data: {rules.json: '[{"protocol":"TCP","port":41234,"dest":"ledger.office.example.test:5432"}]'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: networkrouter-edge-forwarder, OWNED_BY_ROUTER}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: networkrouter-edge-forwarder, OWNED_BY_ROUTER}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: networkrouter-edge-forwarder}
subjects: [{kind: ServiceAccount, name: networkrouter-edge-forwarder}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: ledger, uid: uid-egress}
spec:
  networkRouterRef: {name: edge, namespace: default}
  target: {fqdn: {hostname: ledger.office.example.test}}
  ports: [{name: sql, port: 5432}]
status: {}
---
apiVersion: v1
kind: Service
metadata: {name: ledger, uid: uid-ledger, labels: {OF_ROUTER}, OWNED_BY_EGRESS}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: ledger-x7k2p
  labels: {OF_ROUTER, kubernetes.io/service-name: ledger, endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io}
  ownerReferences: [{apiVersion: v1, kind: Service, name: ledger, uid: uid-ledger, controller: true}]
addressType: IPv4
endpoints: [{addresses: [192.0.2.200]}]
ports: [{name: sql, port: 41234}]
`
