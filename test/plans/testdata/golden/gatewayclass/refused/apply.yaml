---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec:
  controllerName: gateway.netbird.io/controller
  parametersRef: {group: a, kind: B, name: c}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-other}
spec:
  controllerName: gateway.netbird.io/controller
---
# Another controller's gets no status.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: example.com/envoy
