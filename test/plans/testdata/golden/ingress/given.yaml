---
apiVersion: v1
kind: Service
metadata: {namespace: vpn, name: traefik}
spec:
  selector: {app: traefik}
  clusterIP: 10.96.0.1
  ports: [{name: web, port: 80}, {name: websecure, port: 443}]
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
