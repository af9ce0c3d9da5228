---
# [TCPRouteReferenceGrant]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: api}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{namespace: other, name: api, port: 443}]}]
