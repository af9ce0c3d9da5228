---
apiVersion: v1
kind: Namespace
metadata: {name: shop, annotations: {netbird.io/allowed-addresses: "*.netbird.cloud"}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: orders}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  target: {fqdn: {hostname: db.netbird.cloud}}
  ports: [{name: sql, port: 5432}, {name: cache, port: 6379}]
  allowFrom: [{podSelector: {matchLabels: {app: web}}}, {podSelector: {matchLabels: {app: batch}}}]
