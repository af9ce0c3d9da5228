# The chart's defaults. The namespace, the token's Secret and the ConfigMap with the cluster's name are yours to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: netbird
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: netbird-operator
      app.kubernetes.io/instance: netbird-operator
resources:
  - ../crd
  - ../rbac
  - ../manager
