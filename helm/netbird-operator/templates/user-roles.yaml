{{- /* Roles for people. None has the status subresources: an id in status counts as ownership. */}}
{{- $values := .Values.userRoles | default dict }}
{{- if dig "create" true $values }}
{{- $all := list "accessassertions" "accesspolicies" "clusterproxies" "dnszones" "groups" "nameservergroups" "networkegresses" "networkresources" "networkrouters" "publishedroutes" "reverseproxies" "setupkeys" "sidecarprofiles" }}
{{- $write := list "create" "update" "patch" "delete" "deletecollection" }}
{{- $roles := list
  (dict "name" "viewer" "into" "view" "writes" list)
  (dict "name" "tenant" "into" "edit" "writes" (without $all "clusterproxies" "dnszones" "nameservergroups" "networkrouters" "publishedroutes" "reverseproxies"))
  (dict "name" "admin" "into" "admin" "writes" $all) }}
{{- range $roles }}
{{- $labels := dict }}
{{- if $values.aggregate }}
{{- $labels = dict (printf "rbac.authorization.k8s.io/aggregate-to-%s" .into) "true" }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "netbird-operator.clusterScopedName" (list $ .name) | quote }}
  labels: {{- include "netbird-operator.labels" (list $ $labels) | nindent 4 }}
rules:
  - apiGroups: [netbird.io]
    resources: {{ toJson $all }}
    verbs: [get, list, watch]
  {{- with .writes }}
  - apiGroups: [netbird.io]
    resources: {{ toJson . }}
    verbs: {{ toJson $write }}
  {{- end }}
  {{- if has "networkrouters" .writes }}
  - apiGroups: [netbird.io]
    resources: [clusterproxies/scale, networkrouters/scale, reverseproxies/scale]
    verbs: [get, update, patch]
  {{- end }}
{{- end }}
{{- end }}
