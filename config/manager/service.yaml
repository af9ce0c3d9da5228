apiVersion: v1
kind: Service
metadata:
  name: netbird-operator-metrics
spec:
  type: ClusterIP
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
