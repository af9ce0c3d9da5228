{{/* What the chart asks the cluster. Without one, as under `helm template`, every lookup is empty and everything is rendered. */}}

{{/*
The watched namespaces in which nothing can be created, separated by commas. A Role there would fail the whole upgrade.
A parent chart may be about to create one.
*/}}
{{- define "netbird-operator.absentNamespaces" -}}
{{- $absent := list }}
{{- if and .Values.watchNamespaces (or .Chart.IsRoot .Release.IsUpgrade) (lookup "v1" "Namespace" "" "kube-system") }}
{{- range without (uniq .Values.watchNamespaces) .Release.Namespace }}
{{- $live := lookup "v1" "Namespace" "" . }}
{{- if or (not $live) $live.metadata.deletionTimestamp }}
{{- $absent = append $absent . }}
{{- end }}
{{- end }}
{{- end }}
{{- join "," $absent }}
{{- end }}

{{/* The release that an object belongs to, as namespace/name, or nothing. */}}
{{- define "netbird-operator.releaseOf" -}}
{{- $annotations := dig "metadata" "annotations" dict . }}
{{- list (get $annotations "meta.helm.sh/release-namespace") (get $annotations "meta.helm.sh/release-name") | compact | join "/" }}
{{- end }}

{{/* Takes the root context and a live object. Gives the object's release, if that is another. */}}
{{- define "netbird-operator.otherReleaseOf" -}}
{{- $release := (first .).Release }}
{{- $owner := include "netbird-operator.releaseOf" (last .) }}
{{- if ne $owner (printf "%s/%s" $release.Namespace $release.Name) }}{{ $owner }}{{ end }}
{{- end }}

{{/*
Takes the root context and a CRD or a part of the admission policy. Gives "true" if it is to be left to another release: one that
is installed, or that left it as this chart has it. An outdated one is rendered, so that Helm asks for --take-ownership.
*/}}
{{- define "netbird-operator.isAnothers" -}}
{{- $wanted := last . }}
{{- $live := lookup $wanted.apiVersion $wanted.kind "" $wanted.metadata.name }}
{{- with $owner := include "netbird-operator.otherReleaseOf" (list (first .) $live) }}
{{- $leave := true }}
{{- /* The API server adds defaults to the other fields. */}}
{{- range list "versions" "variables" "validations" "policyName" }}
{{- $leave = and $leave (eq (get $wanted.spec . | toJson) (get $live.spec . | toJson)) }}
{{- end }}
{{- if not $leave }}
{{- range (lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" "").items }}
{{- $leave = or $leave (eq (include "netbird-operator.releaseOf" .) $owner) }}
{{- end }}
{{- end }}
{{- if $leave }}true{{ end }}
{{- end }}
{{- end }}

{{/* The management URL in a list of arguments, or nothing. The last one counts. */}}
{{- define "netbird-operator.managementURLIn" -}}
{{- regexFindAll "-netbird-management-url[= ][^ ]+" (join " " .) -1 | last | default "" | trimPrefix "-netbird-management-url" | trimAll "= " }}
{{- end }}

{{/* The management URL that this release runs with, or nothing. It goes by the release, since an upgrade may rename the Deployment too. */}}
{{- define "netbird-operator.liveManagementURL" -}}
{{- $arguments := list }}
{{- if .Release.IsUpgrade }}
{{- range (lookup "apps/v1" "Deployment" .Release.Namespace "").items }}
{{- if eq (include "netbird-operator.releaseOf" .) (printf "%s/%s" $.Release.Namespace $.Release.Name) }}
{{- range .spec.template.spec.containers }}
{{- $arguments = concat $arguments (.args | default list) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- include "netbird-operator.managementURLIn" $arguments }}
{{- end }}
