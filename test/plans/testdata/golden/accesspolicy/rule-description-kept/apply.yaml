---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - from: [{name: devs}]
      to: [{resourceRef: {name: web}}]
      ports: [{port: 443}]
