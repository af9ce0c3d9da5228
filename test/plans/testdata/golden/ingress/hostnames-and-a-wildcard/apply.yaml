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
metadata: {namespace: shop, name: previews}
spec:
  ingressClassName: internal
  rules: [{host: "*.preview.prod.internal"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: public}
spec:
  ingressClassName: external
  rules: [{host: "www.prod.internal"}]
