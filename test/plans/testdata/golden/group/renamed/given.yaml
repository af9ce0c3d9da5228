---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: team}
spec:
  name: team
