---
# [TCPRouteParentRefPortAndSectionName]
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: web}
spec:
  parentRefs: [{namespace: vpn, name: private, sectionName: prod, port: 1}]
  rules: [{backendRefs: [{name: web, port: 443}]}]
