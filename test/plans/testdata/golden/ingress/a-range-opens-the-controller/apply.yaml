apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: services}
spec:
  networkRouterRef: {name: prod}
  address: 10.96.0.0/16
  access: [{from: [{name: guests}], ports: [{port: 443}]}]
