{{- $monitor := .Values.operator.metrics.serviceMonitor }}
{{- if $monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "netbird-operator.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . $monitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "netbird-operator.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ quote $monitor.interval }}
      {{- /* Keeps a router's or key's own namespace label from being renamed. */}}
      honorLabels: true
{{- end }}
