---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: edge}
spec:
  workloadOverride: {replicas: 2}
