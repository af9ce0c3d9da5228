---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: wiki}
spec:
  ingressClassName: internal
  rules: [{host: "wiki.proxy.example"}]
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {namespace: vpn, name: apps}
spec:
  domain: proxy.example
  distributionGroups: [{name: All}]
