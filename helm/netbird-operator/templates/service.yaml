{{- if .Values.operator.metrics.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "netbird-operator.metricsName" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . nil) | nindent 4 }}
spec:
  type: {{ quote .Values.operator.metrics.type }}
  selector: {{- include "netbird-operator.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ int .Values.operator.metrics.port }}
      targetPort: metrics
{{- end }}
