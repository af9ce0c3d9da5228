---
apiVersion: v1
kind: Service
metadata: {name: cache}
spec:
  selector: {app: cache}
  clusterIP: 10.96.0.6
  ports: [{port: 6379}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cache}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{name: cache, port: 6379}]}]
