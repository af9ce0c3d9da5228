---
# [GatewayInvalidRouteKind]
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {kinds: [{kind: UDPRoute}, {kind: HTTPRoute}]}}]
