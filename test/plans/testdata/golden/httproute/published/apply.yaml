---
apiVersion: v1
kind: Service
metadata: {name: site}
spec:
  selector: {app: site}
  clusterIP: 10.96.0.4
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, annotations: {netbird.io/access-from: "devs, ops"}}
spec:
  parentRefs: [{namespace: vpn, name: public}]
  hostnames: [site.proxy.example]
  rules: [{backendRefs: [{name: site, port: 80}]}]
