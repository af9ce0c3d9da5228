---
# [TCPRouteParentRefAttachAll]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: web}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{name: web, port: 443}]}]
