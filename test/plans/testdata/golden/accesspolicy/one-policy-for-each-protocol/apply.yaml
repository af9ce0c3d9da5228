---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - from: [{name: ops}]
      to: [{resourceRef: {name: web}}]
      ports: [{port: 443}, {port: 53, protocol: UDP}, {protocol: ICMP}]
