---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{name: https, port: 443}, {name: dns, port: 53, protocol: UDP}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  serviceRef: {name: web}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - from: [{name: ops}]
      to: [{resourceRef: {name: web}}]
      ports: [{port: 443}]
