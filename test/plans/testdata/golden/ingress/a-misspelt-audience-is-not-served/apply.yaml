---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: payroll, annotations: {netbird.io/acces-from: ops}}
spec:
  ingressClassName: internal
  rules: [{host: "payroll.prod.internal"}]
