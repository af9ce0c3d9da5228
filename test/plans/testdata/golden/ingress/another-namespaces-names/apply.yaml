---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: other, name: a}
spec:
  ingressClassName: internal
  rules: [{host: "web.shop.prod.internal"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: other, name: b}
spec:
  ingressClassName: internal
  rules: [{host: "db-0.db.shop.prod.internal"}]
