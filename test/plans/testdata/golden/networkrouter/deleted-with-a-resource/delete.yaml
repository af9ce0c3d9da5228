---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: prod}
spec:
  dnsZoneRef: {name: prod.internal}
  workloadOverride: {replicas: 1}
