---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: prod}
spec:
  existingPeers: {groups: [{name: ops}]}
