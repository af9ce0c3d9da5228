---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: other, name: wiki}
spec:
  ingressClassName: internal
  rules: [{host: "wiki.prod.internal"}]
