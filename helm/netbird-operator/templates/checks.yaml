{{- /* Mistakes that deserve better words than the schema has. This file renders nothing. */}}
{{- $retired := dict
  "webhook" "this operator has no webhook and injects no sidecars"
  "ingress" "expose Services with a NetworkRouter and NetworkResources instead"
  "gatewayAPI" "this operator does not serve Gateway API routes" }}
{{- $found := list }}
{{- range $key, $reason := $retired }}
{{- if hasKey $.Values $key }}
{{- $found = append $found (printf "the value %q belongs to the chart of NetBird's own operator: %s. Remove it." $key $reason) }}
{{- end }}
{{- end }}
{{- if $found }}
{{- fail (join "\n" $found) }}
{{- end }}

{{- if not .Values.cluster.name }}
{{- fail "cluster.name is required: choose a name that no other cluster in the NetBird account has, and never change it" }}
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
