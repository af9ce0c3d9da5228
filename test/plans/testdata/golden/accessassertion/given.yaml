apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  selector: {app: db}
  clusterIP: 10.96.0.1
  ports: [{port: 5432}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: db}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  serviceRef: {name: db}
  access: [{from: [{name: ops}]}]
