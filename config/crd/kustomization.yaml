apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/netbird.io_accessassertions.yaml
  - bases/netbird.io_accesspolicies.yaml
  - bases/netbird.io_clusterproxies.yaml
  - bases/netbird.io_dnszones.yaml
  - bases/netbird.io_groups.yaml
  - bases/netbird.io_nameservergroups.yaml
  - bases/netbird.io_networkegresses.yaml
  - bases/netbird.io_networkresources.yaml
  - bases/netbird.io_networkrouters.yaml
  - bases/netbird.io_publishedroutes.yaml
  - bases/netbird.io_reverseproxies.yaml
  - bases/netbird.io_setupkeys.yaml
  - bases/netbird.io_sidecarprofiles.yaml
  - admission.yaml
# Deleting a CRD would delete all of its objects.
commonAnnotations:
  argocd.argoproj.io/sync-options: Prune=false,Delete=false
  kustomize.toolkit.fluxcd.io/prune: disabled
