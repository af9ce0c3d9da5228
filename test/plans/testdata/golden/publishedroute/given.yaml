---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-private}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: private}
spec:
  gatewayClassName: netbird-private
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: v1
kind: Service
metadata: {name: site}
spec:
  selector: {app: site}
  clusterIP: 10.96.0.4
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, annotations: {netbird.io/access-from: "devs, ops"}}
spec:
  parentRefs: [{namespace: vpn, name: public}]
  hostnames: [site.proxy.example]
  rules: [{backendRefs: [{name: site, port: 80}]}]
