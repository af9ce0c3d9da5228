---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  addresses: [{value: 192.0.2.1}]
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1}]
