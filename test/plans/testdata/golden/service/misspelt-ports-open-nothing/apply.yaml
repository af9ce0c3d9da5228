---
apiVersion: v1
kind: Service
metadata: {name: web, annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: devs, netbird.io/acess-ports: "443"}}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{port: 443}]
