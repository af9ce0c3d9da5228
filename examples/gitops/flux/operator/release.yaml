apiVersion: v1
kind: Namespace
metadata:
  name: netbird
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: netbird-operator
  namespace: netbird
spec:
  # The repository and revision that you built the image from.
  url: https://git.example.com/platform/netbird-operator
  ref:
    branch: main
  interval: 1h
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: netbird-operator
  namespace: netbird
spec:
  interval: 1h
  chart:
    spec:
      chart: helm/netbird-operator
      reconcileStrategy: Revision
      sourceRef:
        kind: GitRepository
        name: netbird-operator
  values:
    cluster:
      name: prod-eu
    operator:
      replicaCount: 2
      image:
        repository: registry.example.com/netbird-operator
