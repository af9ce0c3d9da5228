---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: db}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  address: 192.0.2.1
