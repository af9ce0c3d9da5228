{{- $rule := .Values.operator.metrics.prometheusRule }}
{{- if $rule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "netbird-operator.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . $rule.labels) | nindent 4 }}
{{- $alerts := .Files.Get "files/alerts.yaml" }}
{{- if .Values.operator.metrics.serviceMonitor.enabled }}
{{- /* A release of the same name has the same job, and would hide this one's outage. The other series name a namespace of their own. */}}
{{- $alerts = regexReplaceAll `(\bup|_last_sync_timestamp_seconds|_token_expiry_timestamp_seconds|_objects|_api_requests_total|_orphans|_revoking_repairs_total)\{` $alerts (printf `${1}{namespace=%q, ` .Release.Namespace) }}
{{- end }}
{{- if (.Values.operator.metrics.podMonitor).enabled }}
{{- /* That is the job which Prometheus gives a PodMonitor. */}}
{{- $job := printf "%s/%s" .Release.Namespace (include "netbird-operator.fullname" .) }}
{{- $alerts = print $alerts (.Files.Get "files/router-alerts.yaml" | trimPrefix "groups:\n" | replace "netbird/netbird-operator" $job) }}
{{- end }}
spec: {{- $alerts | replace "netbird-operator-metrics" (include "netbird-operator.metricsName" .) | trim | nindent 2 }}
{{- end }}
