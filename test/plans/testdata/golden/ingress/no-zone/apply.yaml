---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: wiki}
spec:
  ingressClassName: internal
  rules: [{host: "wiki.apps.example.com"}]
