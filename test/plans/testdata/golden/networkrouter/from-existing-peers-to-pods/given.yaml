---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: office}
spec:
  existingPeers: {groups: [{name: ops}]}
