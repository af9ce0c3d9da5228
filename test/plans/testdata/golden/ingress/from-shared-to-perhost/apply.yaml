---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: traefik}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: traefik}
  hostnamesFrom: [{ingressClassName: internal}]
  hostAccess: PerHost
  access: [{from: [{name: devs}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: payroll, annotations: {netbird.io/access-from: ops}}
spec:
  ingressClassName: internal
  rules: [{host: "payroll.proxy.example"}]
