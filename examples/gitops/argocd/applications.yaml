# For the folder of a parent Application. Argo CD creates waves in ascending order and deletes them in reverse.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: netbird-token
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: netbird
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
  source:
    repoURL: https://git.example.com/platform/clusters
    targetRevision: main
    # Whatever yields the Secret netbird-mgmt-api-key, such as a SealedSecret or an ExternalSecret.
    path: netbird/token
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: netbird-operator
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: netbird
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
  source:
    # The repository and revision that you built the image from.
    repoURL: https://git.example.com/platform/netbird-operator
    targetRevision: main
    path: helm/netbird-operator
    helm:
      valuesObject:
        cluster:
          name: prod-eu
        operator:
          replicaCount: 2
          image:
            repository: registry.example.com/netbird-operator
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: netbird-objects
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "0"
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: vpn
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
  source:
    repoURL: https://git.example.com/platform/clusters
    targetRevision: main
    # Routers, zones, groups, keys, resources and policies, all in one wave.
    path: netbird/objects
