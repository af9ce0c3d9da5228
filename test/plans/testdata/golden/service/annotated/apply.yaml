---
apiVersion: v1
kind: Service
metadata: {name: web, annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: devs, netbird.io/access-ports: https}}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{name: https, port: 443}, {name: metrics, port: 9090}]
