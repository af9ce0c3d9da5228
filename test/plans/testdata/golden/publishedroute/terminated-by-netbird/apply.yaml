---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, annotations: {netbird.io/access-from: ops}}
spec:
  parentRefs: [{namespace: vpn, name: public}]
  hostnames: [site.proxy.example]
  rules: [{backendRefs: [{name: site, port: 80}]}]
