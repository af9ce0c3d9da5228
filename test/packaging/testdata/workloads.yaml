# The kinds for workloads, with only the fields that NetBird's own operator has.
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {name: least}
spec: {clusterName: staging, serviceAccountName: kubectl-access}
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {name: most}
spec:
  clusterName: staging-us
  serviceAccountName: kubectl-access
  apiServer: https://kubernetes.default.svc.cluster.local/
  groups: [{name: clusters}, {id: d0c0ffee00000000000g}, {localRef: {name: proxies}}]
  workloadOverride:
    replicas: 2
    labels: {team: platform}
    podTemplate: {spec: {nodeSelector: {pool: system}}}
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: least}
spec: {setupKeyRef: {name: workers}}
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: most}
spec:
  setupKeyRef: {name: workers}
  injectionMode: Container
  podSelector:
    matchLabels: {tier: worker}
    matchExpressions: [{key: vpn, operator: NotIn, values: ["off"]}]
  extraDNSLabels: [worker, jobs]
  containerOverride:
    env: [{name: NB_LOG_LEVEL, value: debug}]
    resources: {limits: {memory: 128Mi}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: by-name}
spec:
  networkRouterRef: {name: edge, namespace: vpn}
  target: {fqdn: {hostname: cache.warehouse.example.internal}}
  ports: [{name: redis, port: 6379}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: by-address}
spec:
  networkRouterRef: {name: edge, namespace: vpn}
  target: {ip: {address: 192.0.2.10}}
  ports: [{name: http, port: 80}, {name: https, port: 443}]
