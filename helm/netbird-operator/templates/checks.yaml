{{- /* Mistakes that deserve better words than the schema has. This file renders nothing. */}}
{{- if not .Values.cluster.name }}
{{- fail "cluster.name is required: choose a name that no other cluster in the NetBird account has" }}
{{- end }}
{{- if eq .Values.cluster.name "kubernetes" }}
{{- fail "cluster.name cannot be \"kubernetes\", which many clusters share: choose a name that is unique in the NetBird account" }}
{{- end }}
{{- if and .Values.netbirdAPI.caFromSecret.name .Values.netbirdAPI.caFromConfigMap.name }}
{{- fail "set netbirdAPI.caFromSecret.name or netbirdAPI.caFromConfigMap.name, not both" }}
{{- end }}
{{- with .Values.operator }}
{{- if not (or .serviceAccount.create .serviceAccount.name) }}
{{- fail "operator.serviceAccount.name is required when operator.serviceAccount.create is false" }}
{{- end }}
{{- if and (not .metrics.enabled) (or .metrics.serviceMonitor.enabled .metrics.prometheusRule.enabled) }}
{{- fail "operator.metrics.serviceMonitor and prometheusRule need operator.metrics.enabled" }}
{{- end }}
{{- end }}

{{- /* The schema could check these too, and would answer with a regular expression. */}}
{{- if and .Values.managementURL (not (regexMatch "^https?://" (toString .Values.managementURL))) }}
{{- fail (printf "managementURL is %q: start it with https:// or http://, as in https://netbird.example.com" .Values.managementURL) }}
{{- end }}
{{- if not (or .Values.managementURL (include "netbird-operator.managementURLIn" (.Values.operator.extraArgs | default list))) }}
{{- $live := include "netbird-operator.liveManagementURL" . }}
{{- if and $live (not (regexMatch "^https://api[.]netbird[.]io(:443)?(/api)?/*$" $live)) }}
{{- fail (printf "managementURL is not set, so this upgrade would send the token of %s to NetBird Cloud: set managementURL=%s, or give NetBird Cloud's URL if you mean to move" $live $live) }}
{{- end }}
{{- end }}
{{- range .Values.trustedNamespaces }}
{{- if not (regexMatch "^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)$" .) }}
{{- fail (printf "trustedNamespaces has %q: give each namespace's exact name as an item of its own, as in {vpn,ci}, or {*} for all" .) }}
{{- end }}
{{- end }}
{{- range $key, $length := pick .Values.netbirdAPI "timeout" "syncInterval" }}
{{- if not (and (regexMatch "^(([0-9]+[.]?[0-9]*|[.][0-9]+)(ms|s|m|h))+$" $length) (regexMatch "[1-9]" $length)) }}
{{- fail (printf "netbirdAPI.%s is %q: write a length of time above zero in ms, s, m or h, such as 30s or 1m30s" $key $length) }}
{{- end }}
{{- end }}
{{- range .Values.watchNamespaces }}
{{- if not (regexMatch "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" .) }}
{{- fail (printf "watchNamespaces has %q: give each namespace's exact name as an item of its own, as in {vpn,shop}, or none to serve all" .) }}
{{- end }}
{{- end }}
{{- if and .Values.defaultRouter (not (regexMatch "^[a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*$" .Values.defaultRouter)) }}
{{- fail (printf "defaultRouter is %q: write the NetworkRouter's namespace and name, as in netbird/prod" .Values.defaultRouter) }}
{{- end }}
{{- range .Values.allowedAPIServers }}
{{- if not (regexMatch "^https://[^/?#$@, ]+(/[^?#$, ]*)?$" .) }}
{{- fail (printf "allowedAPIServers has %q: give each https URL as an item of its own, as in {https://api.example.com:6443}" .) }}
{{- end }}
{{- end }}
{{- if eq (int .Values.operator.metrics.port) 8081 }}
{{- fail "operator.metrics.port cannot be 8081, which the health probes use: choose another, such as 8080" }}
{{- end }}
{{- if ne (get (.Values.operator.nodeSelector | default dict) "kubernetes.io/os" | default "linux") "linux" }}
{{- fail "the operator runs on Linux only: remove kubernetes.io/os from operator.nodeSelector" }}
{{- end }}
