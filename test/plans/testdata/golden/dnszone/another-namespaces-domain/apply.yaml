---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {namespace: other, name: copy}
spec:
  domain: prod.internal
  distributionGroups: [{name: guests}]
