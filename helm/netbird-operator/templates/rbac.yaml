{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- if not (.Values.gatewayAPI).enabled }}
{{- range $section, $all := deepCopy $rules }}
{{- $kept := list }}
{{- range $all }}
{{- if not (has "gateway.networking.k8s.io" .apiGroups) }}
{{- $kept = append $kept . }}
{{- end }}
{{- end }}
{{- $_ := set $rules $section $kept }}
{{- end }}
{{- end }}
{{- $name := include "netbird-operator.fullname" . }}
{{- $watched := .Values.watchNamespaces | default list | uniq }}
{{- $absent := include "netbird-operator.absentNamespaces" . | splitList "," }}
{{- $everywhere := empty $watched | ternary $rules.namespaced list }}

{{- /* An older release of this name has the plain name, whatever its namespace. */}}
{{- $clusterName := include "netbird-operator.clusterScopedName" (list . "") }}
{{- if include "netbird-operator.otherReleaseOf" (list . (lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" $clusterName)) }}
{{- $clusterName = printf "%s:%s" $name .Release.Namespace }}
{{- end }}

{{- $roles := list
  (dict "kind" "ClusterRole" "name" $clusterName "rules" (concat $rules.clusterScoped $everywhere))
  (dict "kind" "Role" "name" (printf "%s-leader-election" $name) "namespace" .Release.Namespace "rules" $rules.leaderElection) }}
{{- range $watched }}
{{- /* The operator binds this one itself, in that namespace alone, for as long as there are objects to clean up. */}}
{{- $cleanup := printf "%s:%s" (include "netbird-operator.clusterScopedName" (list $ "cleanup")) . }}
{{- $binding := dict "apiGroups" (list "rbac.authorization.k8s.io") "resources" (list "rolebindings") "resourceNames" (list $cleanup) }}
{{- $release := merge (dict "verbs" (list "get" "patch" "delete")) $binding }}
{{- $roles = append $roles (dict "kind" "ClusterRole" "name" $cleanup "unbound" true "rules" (append $rules.cleanup $release)) }}
{{- if not (has . $absent) }}
{{- $keep := merge (dict "verbs" (append $release.verbs "create")) $binding }}
{{- $roles = append $roles (dict "kind" "Role" "name" $name "namespace" . "rules" (append $rules.namespaced $keep)) }}
{{- end }}
{{- end }}
{{- range $roles }}
{{- $metadata := pick . "name" "namespace" | merge (dict "labels" (include "netbird-operator.labels" (list $ nil) | fromYaml)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
{{- if not .unbound }}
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
{{- end }}
