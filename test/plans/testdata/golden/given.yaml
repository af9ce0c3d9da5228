# Every case starts with a router and its zone.
---
apiVersion: v1
kind: Namespace
metadata: {name: vpn}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata: {name: other}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {namespace: vpn, name: prod}
spec:
  domain: prod.internal
  distributionGroups: [{name: All}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: prod}
spec:
  dnsZoneRef: {name: prod.internal}
  workloadOverride: {replicas: 1}
