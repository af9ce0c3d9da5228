apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    netbird.io/network-router: main
    netbird.io/access-from: devs
    netbird.io/dns-aliases: web
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
