---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: traefik}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: traefik}
  hostnamesFrom: [{ingressClassName: internal}]
  hostAccess: PerHost
  access: [{from: [{name: devs}]}]
