---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: app, annotations: {netbird.io/access-from: 'devs, ops'}}
spec:
  ingressClassName: internal
  rules: [{host: "app.proxy.example"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: admin, annotations: {netbird.io/access-from: ops}}
spec:
  ingressClassName: internal
  rules: [{host: "app.proxy.example"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: solver}
spec:
  ingressClassName: internal
  rules: [{host: "app.proxy.example"}]
