{{- /* Helm never upgrades a chart's crds/ folder, so the CRDs are templates. Deleting one would delete all of its objects. */}}
{{- if .Values.crds.install }}
{{- $keep := dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- $documents := .Files.Get "files/admission.yaml" | splitList "\n---\n" }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $documents = append $documents ($.Files.Get $path) }}
{{- end }}
{{- range $documents }}
{{- if not (include "netbird-operator.isAnothers" (list $ (fromYaml .))) }}
{{- $metadata := dict "annotations" $keep "labels" (include "netbird-operator.labels" (list $ nil) | fromYaml) }}
{{- $object := fromYaml . }}
{{- if and ($.Capabilities.APIVersions.Has "netbird.io/v1") ($object.spec.names).shortNames }}
{{- /* NBGroup and NBResource have these names, and a CRD that asks for a name in use is never established. */}}
{{- $_ := set $object.spec.names "shortNames" (without $object.spec.names.shortNames "nbgroup" "nbresource") }}
{{- end }}
---
{{ merge $object (dict "metadata" $metadata) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
