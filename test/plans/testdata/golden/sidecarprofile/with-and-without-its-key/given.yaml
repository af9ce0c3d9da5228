---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: app}
spec:
  name: app
  ephemeral: true
