---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: ci}
spec:
  name: ci
  ephemeral: true
  autoGroups: [{name: ops}]
