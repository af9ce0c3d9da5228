---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: web}
spec:
  setupKeyRef: {name: app}
  podSelector: {matchLabels: {app: web}}
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: batch}
spec:
  setupKeyRef: {name: missing}
  podSelector: {matchLabels: {app: batch}}
