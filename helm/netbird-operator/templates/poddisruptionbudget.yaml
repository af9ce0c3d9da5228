{{- if gt (int .Values.operator.replicaCount) 1 }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "netbird-operator.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . nil) | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "netbird-operator.selector" . | nindent 6 }}
{{- end }}
