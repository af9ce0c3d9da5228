# One object of each kind, with ordinary names and every column filled. Those of children are the operator's.
apiVersion: netbird.io/v1alpha1
kind: AccessAssertion
metadata: {name: payments-postgresql}
spec:
  expect: [{to: {resourceRef: {name: payments-postgresql}}, onlyFrom: [{name: dba}]}]
status: {observedGeneration: 1}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: networkresource-grafana}
spec:
  expiresAt: "2030-01-01T00:00:00Z"
  rules: [{from: [{name: devs}], to: [{group: {name: web}}], ports: [{port: 22}]}]
status: {enabledPolicies: 12}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: prod-eu-internal}
spec: {domain: prod-eu.example.internal}
status: {ownership: Borrowed}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: networkrouter-prod-eu}
spec: {name: networkrouter-0123456789}
status: {ownership: Borrowed, issued: integration}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: payments-postgresql}
spec: {networkRouterRef: {name: prod-eu-west}, serviceRef: {name: payments-postgresql}}
status:
  addresses: [10.96.123.123, "fd00:10:96::1234"]
  dnsNames: [payments-postgresql.monitoring.prod-eu.example.internal]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: prod-eu-west}
spec: {}
status: {replicas: 3, readyReplicas: 3, connectedPeers: 3, mode: Privileged, dnsDomain: prod-eu.example.internal}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: networkrouter-prod-eu}
spec: {name: ci}
status: {secretName: setup-key-networkrouter-prod-eu, expiresAt: "2030-01-01T00:00:00Z"}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: office-postgresql}
spec:
  networkRouterRef: {name: prod-eu-west}
  target: {fqdn: {hostname: db.example.internal}}
  ports: [{name: sql, port: 5432}]
status: {target: db.example.internal, endpoints: 2}
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: payments-billing}
spec: {setupKeyRef: {name: payments-billing}}
status: {secretName: setup-key-payments-billing, connectedPeers: 12}
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {name: prod-eu-west}
spec: {clusterName: prod-eu-west, serviceAccountName: api-proxy}
status: {replicas: 3, readyReplicas: 3, connectedPeers: 3}
---
apiVersion: netbird.io/v1alpha1
kind: PublishedRoute
metadata: {name: payments-billing}
spec: {}
status: {services: [{hostname: billing.proxy.example.com, id: d1q2, enabled: true, access: Unchanged}]}
---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {name: head-office}
spec:
  domains: [corp.example.com, lab.example.com]
  servers: [{address: 192.168.10.53}]
  distributionGroups: [{name: staff}]
status: {nameserverGroupID: d1q2}
---
apiVersion: netbird.io/v1alpha1
kind: ReverseProxy
metadata: {name: internal-apps}
spec:
  domain: apps.example.com
  tlsSecretRef: {name: apps-tls}
  public: {type: LoadBalancer}
status: {readyReplicas: 3}
