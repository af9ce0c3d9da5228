apiVersion: v1
kind: Service
metadata:
  name: netbird-operator-sidecar
spec:
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
