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
  - ../webhook
transformers:
  # Kustomize does not know that these kinds have no namespace. A transformer runs after it has set one; a patch would run before.
  - |-
    apiVersion: builtin
    kind: PatchTransformer
    metadata: {name: cluster-scoped}
    target: {group: admissionregistration.k8s.io}
    patch: '[{"op": "remove", "path": "/metadata/namespace"}]'
