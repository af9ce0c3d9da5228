# New pods with the label app=billing become peers in the group billing, and devs may reach them on port 8080.
apiVersion: netbird.io/v1alpha1
kind: Group
metadata:
  name: billing
  namespace: shop
spec:
  name: billing
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata:
  name: billing
  namespace: shop
spec:
  name: shop-billing
  ephemeral: true
  allowExtraDnsLabels: true
  autoGroups:
    - localRef:
        name: billing
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata:
  name: billing
  namespace: shop
spec:
  setupKeyRef:
    name: billing
  podSelector:
    matchLabels:
      app: billing
  extraDNSLabels:
    - billing
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata:
  name: billing
  namespace: shop
spec:
  rules:
    - from:
        - localRef:
            name: devs
      to:
        - group:
            localRef:
              name: billing
      ports:
        - port: 8080
