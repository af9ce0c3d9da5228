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
---
{{ merge (fromYaml .) (dict "metadata" $metadata) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
