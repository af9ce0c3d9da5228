# config/default, for a cluster that still has the CRDs of netbird.io/v1. NBGroup and NBResource have two of our short names.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../default
patches:
  - target: {kind: CustomResourceDefinition, name: groups.netbird.io}
    patch: '[{"op": "replace", "path": "/spec/names/shortNames", "value": ["nbgrp"]}]'
  - target: {kind: CustomResourceDefinition, name: networkresources.netbird.io}
    patch: '[{"op": "replace", "path": "/spec/names/shortNames", "value": ["nbres"]}]'
