---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: wiki}
spec:
  ingressClassName: internal
  rules: [{host: "wiki.prod.internal"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: docs}
spec:
  ingressClassName: internal
  rules: [{host: "docs.prod.internal"}]
