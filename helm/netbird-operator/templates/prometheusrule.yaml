{{- $rule := .Values.operator.metrics.prometheusRule }}
{{- if $rule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "netbird-operator.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . $rule.labels) | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "netbird-operator-metrics" (include "netbird-operator.metricsName" .) | trim | nindent 2 }}
{{- end }}
