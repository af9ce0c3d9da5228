---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: traefik}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: traefik}
  hostnamesFrom: [{ingressClassName: internal}]
  hostAccess: Shared
  access: [{from: [{name: devs}]}]
