---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec:
  controllerName: gateway.netbird.io/controller
