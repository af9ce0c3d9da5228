---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1}]
---
apiVersion: v1
kind: Service
metadata: {namespace: vpn, name: web}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{port: 443}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {namespace: vpn, name: web}
spec:
  parentRefs: [{name: public}]
  hostnames: [web.proxy.example]
  rules: [{backendRefs: [{name: web, port: 443}]}]
