---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: payroll, annotations: {netbird.io/access-from: ops}}
spec:
  ingressClassName: external
  rules: [{host: "payroll.prod.internal"}]
