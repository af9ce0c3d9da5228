{{- define "netbird-operator.image" -}}
{{- with .Values.operator.image }}
{{- list .registry .repository | compact | join "/" }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}
{{- end }}
{{- end }}

{{- define "netbird-operator.managementURL" -}}
{{ .Values.managementURL | default "https://api.netbird.io" }}
{{- end }}

{{/* The kubelet would otherwise expand $(NAME) and $$ in an argument or variable. */}}
{{- define "netbird-operator.literal" -}}
{{ toString . | replace "$" "$$" | quote }}
{{- end }}

{{/* The operator adds a missing "svc." too. Here it makes the Deployment show the suffix in effect. */}}
{{- define "netbird-operator.serviceSuffix" -}}
{{- with .Values.cluster.dns }}
{{- if or $.Values.cluster.dnsVerbatim (regexMatch "^(?i)[.]?svc([.]|$)" (trim .)) }}{{ . }}{{ else }}svc.{{ trim . | trimPrefix "." }}{{ end }}
{{- end }}
{{- end }}

{{/* Writes a LabelSelector as kubectl's --selector takes it. */}}
{{- define "netbird-operator.selectorText" -}}
{{- $terms := list }}
{{- range $key, $value := .matchLabels }}
{{- $terms = append $terms (printf "%s=%v" $key $value) }}
{{- end }}
{{- range .matchExpressions }}
{{- $values := .values | default list | join "," }}
{{- $forms := dict "In" (printf "%s in (%s)" .key $values) "NotIn" (printf "%s notin (%s)" .key $values) "Exists" .key "DoesNotExist" (printf "!%s" .key) }}
{{- $terms = append $terms (get $forms (toString .operator) | required "each expression of webhook.namespaceSelectors and webhook.objectSelector needs a key, and the operator In, NotIn, Exists or DoesNotExist") }}
{{- end }}
{{- join "," $terms }}
{{- end }}

{{- define "netbird-operator.args" -}}
{{- $api := .Values.netbirdAPI }}
{{- $operator := .Values.operator }}
{{- $labels := list }}
{{- range $key, $value := .Values.general.labels }}
{{- $labels = append $labels (printf "%s=%s" $key $value) }}
{{- end }}
{{- $flags := dict
  "allowed-api-servers" (.Values.allowedAPIServers | default list | join ",")
  "cleanup-role" (and .Values.watchNamespaces (include "netbird-operator.clusterScopedName" (list . "cleanup")))
  "cluster-dns" (include "netbird-operator.serviceSuffix" .)
  "cluster-dns-verbatim" .Values.cluster.dnsVerbatim
  "cluster-name" .Values.cluster.name
  "default-labels" (join "," $labels)
  "default-router" .Values.defaultRouter
  "gateway-api-enabled" (.Values.gatewayAPI).enabled
  "health-probe-bind-address" ":8081"
  "log-format" $operator.logFormat
  "log-level" $operator.logLevel
  "metrics-bind-address" ($operator.metrics.enabled | ternary (printf ":%d" (int $operator.metrics.port)) "0")
  "netbird-account" $api.account
  "netbird-api-key-file" "/etc/netbird-operator/api-key/token"
  "netbird-ca-file" (and (or $api.caFromSecret.name $api.caFromConfigMap.name) "/etc/netbird-operator/ca/ca.crt")
  "netbird-client-image" .Values.routingClientImage
  "netbird-management-url" (include "netbird-operator.managementURL" .)
  "netbird-rate-burst" (int $api.rateBurst)
  "netbird-rate-limit" (int $api.rateLimit)
  "netbird-timeout" $api.timeout
  "previous-account" $api.previousAccount
  "previous-cluster-name" .Values.cluster.previousName
  "probe-routers" (eq (toString .Values.probeRouters) "false" | ternary "false" "")
  "restrict-namespaces" .Values.restrictNamespaces
  "rootless-platform-uid" .Values.rootlessPlatformUID
  "router-mode" .Values.routerMode
  "sync-interval" $api.syncInterval
  "take-over" .Values.takeOver
  "tenancy" (eq (toString .Values.tenancy) "warn" | ternary "warn" "")
  "trusted-namespaces" (.Values.trustedNamespaces | default list | uniq | join ",")
  "webhook-configuration" (include "netbird-operator.webhookConfiguration" .)
  "webhook-failure-policy" (.Values.webhook).failurePolicy
  "webhook-namespace-selector" (include "netbird-operator.selectorText" (dict "matchExpressions" (.Values.webhook).namespaceSelectors))
  "webhook-pod-selector" (include "netbird-operator.selectorText" ((.Values.webhook).objectSelector | default dict))
  "webhook-service" (include "netbird-operator.webhookService" .)
  "watch-namespaces" (.Values.watchNamespaces | default list | uniq | join ",") -}}
- --leader-elect=true
- --runtime-namespace=$(POD_NAMESPACE)
- --operator-image=$(OPERATOR_IMAGE)
{{- range $flag, $value := $flags }}
{{- if $value }}
- {{ include "netbird-operator.literal" (printf "--%s=%v" $flag $value) }}
{{- end }}
{{- end }}
{{- range $operator.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{- define "netbird-operator.env" -}}
- name: POD_NAMESPACE
  valueFrom:
    fieldRef:
      fieldPath: metadata.namespace
- name: OPERATOR_IMAGE
  value: {{ include "netbird-operator.image" . | quote }}
{{- with .Values.proxy }}
{{- range $name, $url := dict "HTTPS_PROXY" .httpsProxy "HTTP_PROXY" .httpProxy }}
{{- if $url }}
- name: {{ $name }}
  value: {{ include "netbird-operator.literal" $url }}
{{- end }}
{{- end }}
{{- if or .httpsProxy .httpProxy }}
- name: NO_PROXY
  value: {{ list "$(KUBERNETES_SERVICE_HOST)" .noProxy | compact | join "," | quote }}
{{- end }}
{{- end }}
{{- with .Values.operator.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
