---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {namespace: other, name: ci}
spec:
  name: ci
  autoGroups: [{name: ops}]
