{{/* A parent chart's alias can have capitals, which no name may. */}}
{{- define "netbird-operator.name" -}}
{{ .Values.nameOverride | default (lower .Chart.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* 55 characters leave room for "-metrics" in a Service's name. */}}
{{- define "netbird-operator.fullname" -}}
{{- $name := include "netbird-operator.name" . }}
{{- $combined := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) }}
{{- .Values.fullnameOverride | default $combined | trunc 55 | trimSuffix "-" }}
{{- end }}

{{/* Also the job label that Prometheus gives the metrics. A Service's name cannot hold a dot. */}}
{{- define "netbird-operator.metricsName" -}}
{{ include "netbird-operator.fullname" . | replace "." "-" }}-metrics
{{- end }}

{{- define "netbird-operator.serviceAccountName" -}}
{{ .Values.operator.serviceAccount.name | default (include "netbird-operator.fullname" .) }}
{{- end }}

{{- define "netbird-operator.selector" -}}
app.kubernetes.io/name: {{ include "netbird-operator.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root context and an object's own labels, which win over general.labels and lose to the selector. */}}
{{- define "netbird-operator.labels" -}}
{{- $root := first . }}
{{- $release := dict
  "app.kubernetes.io/managed-by" $root.Release.Service
  "app.kubernetes.io/version" ($root.Chart.AppVersion | replace "+" "_" | trunc 63 | trimAll "-._") }}
{{- $selector := include "netbird-operator.selector" $root | fromYaml }}
{{- mergeOverwrite (dict) ($root.Values.general.labels | default dict) (last . | default dict) $release $selector | toYaml }}
{{- end }}

{{/*
Names a ClusterRole or its binding. Takes the root context and a suffix, which may be empty. Two releases can have one name, so
outside the usual namespace the name ends in the release's. No namespace holds a colon, so no two releases get the same name.
*/}}
{{- define "netbird-operator.clusterScopedName" -}}
{{- $root := first . }}
{{- list (include "netbird-operator.fullname" $root) (last .) | compact | join "-" }}
{{- if ne $root.Release.Namespace "netbird" }}:{{ $root.Release.Namespace }}{{ end }}
{{- end }}
