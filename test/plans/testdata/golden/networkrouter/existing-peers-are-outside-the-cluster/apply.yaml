---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: office}
spec:
  existingPeers: {groups: [{name: ops}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, annotations: {netbird.io/network-router: vpn/office}}
spec:
  selector: {app: web}
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: name}
spec:
  networkRouterRef: {name: office}
  address: web.shop.svc.cluster.local
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: db}
spec:
  networkRouterRef: {namespace: vpn, name: office}
  target: {ip: {address: 192.0.2.1}}
  ports: [{name: sql, port: 5432}]
