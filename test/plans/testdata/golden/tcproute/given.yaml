---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-private}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: private}
spec:
  gatewayClassName: netbird-private
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}, {name: http, protocol: HTTP, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata: {namespace: other, name: db}
spec:
  selector: {app: db}
  clusterIP: 10.96.0.2
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata: {namespace: other, name: api}
spec:
  selector: {app: api}
  clusterIP: 10.96.0.3
  ports: [{port: 443}]
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata: {namespace: other, name: grant}
spec:
  from: [{group: gateway.networking.k8s.io, kind: TCPRoute, namespace: shop}]
  to: [{group: "", kind: Service, name: api}]
