{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- $name := include "netbird-operator.fullname" . }}
{{- $watched := .Values.watchNamespaces | default list | uniq }}
{{- $everywhere := empty $watched | ternary $rules.namespaced list }}
{{- $roles := list
  (dict "kind" "ClusterRole" "name" (include "netbird-operator.clusterScopedName" (list . "")) "rules" (concat $rules.clusterScoped $everywhere))
  (dict "kind" "Role" "name" (printf "%s-leader-election" $name) "namespace" .Release.Namespace "rules" $rules.leaderElection) }}
{{- range $watched }}
{{- $roles = append $roles (dict "kind" "Role" "name" $name "namespace" . "rules" $rules.namespaced) }}
{{- end }}
{{- range $roles }}
{{- $metadata := pick . "name" "namespace" | merge (dict "labels" (include "netbird-operator.labels" (list $ nil) | fromYaml)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ quote .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "netbird-operator.serviceAccountName" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
