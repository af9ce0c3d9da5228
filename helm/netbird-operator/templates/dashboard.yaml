{{- $dashboard := .Values.operator.metrics.dashboard }}
{{- if $dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-dashboard" (include "netbird-operator.fullname" .) | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . $dashboard.labels) | nindent 4 }}
data:
  netbird-operator.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
