---
# [TCPRouteInvalidNonTCPListener]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: on-http}
spec:
  parentRefs: [{namespace: vpn, name: private, sectionName: http}]
  rules: [{backendRefs: [{name: web, port: 443}]}]
---
# [TCPRouteInvalidBackendRefNonexistent]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: gone}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{name: gone, port: 443}]}]
---
# [TCPRouteInvalidCrossNamespaceBackendRef]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: not-granted}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{namespace: other, name: db, port: 443}]}]
