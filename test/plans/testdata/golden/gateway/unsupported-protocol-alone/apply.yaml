---
# [GatewayListenerUnsupportedProtocol]
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: http, protocol: HTTP, port: 80}]
