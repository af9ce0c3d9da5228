# What an administrator declares once: a zone for the names and a router for the traffic.
apiVersion: v1
kind: Namespace
metadata:
  name: vpn
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata:
  name: prod
  namespace: vpn
spec:
  domain: prod.example.internal
  distributionGroups:
    - name: All
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata:
  name: prod
  namespace: vpn
spec:
  dnsZoneRef:
    name: prod.example.internal
