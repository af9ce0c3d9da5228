{{- define "netbird-operator.webhookService" -}}
{{ include "netbird-operator.fullname" . | replace "." "-" }}-sidecar
{{- end }}

{{- /* Two releases can have one name, so this ends in the release's namespace. */}}
{{- define "netbird-operator.webhookConfiguration" -}}
{{ include "netbird-operator.webhookService" . }}.{{ .Release.Namespace }}
{{- end }}

{{- $service := include "netbird-operator.webhookService" . }}
{{- $configuration := include "netbird-operator.webhookConfiguration" . }}
{{- $labels := include "netbird-operator.labels" (list . nil) }}
apiVersion: v1
kind: Service
metadata:
  name: {{ quote $service }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- include "netbird-operator.selector" . | nindent 4 }}
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
---
{{- /* This role owns the MutatingWebhookConfiguration and the Secret that the operator makes, so they go with the release. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $configuration }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ quote $configuration }}]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ quote $configuration }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ quote $service }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ printf "%s-tls" $service | quote }}]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
{{- range $kind, $name := dict "ClusterRole" $configuration "Role" $service }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ quote $name }}
  {{- if eq $kind "Role" }}
  namespace: {{ quote $.Release.Namespace }}
  {{- end }}
  labels: {{- $labels | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "netbird-operator.serviceAccountName" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
