{{- $operator := .Values.operator }}
{{- $api := .Values.netbirdAPI }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "netbird-operator.fullname" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "netbird-operator.labels" (list . nil) | nindent 4 }}
spec:
  replicas: {{ int $operator.replicaCount }}
  selector:
    matchLabels: {{- include "netbird-operator.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "netbird-operator.labels" (list . $operator.podLabels) | nindent 8 }}
      {{- /* Otherwise a local volume, or a release in kube-system, keeps the autoscaler from removing the node. */}}
      annotations: {{- mergeOverwrite (dict "cluster-autoscaler.kubernetes.io/safe-to-evict" "true") ($operator.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "netbird-operator.serviceAccountName" . | quote }}
      automountServiceAccountToken: {{ $operator.serviceAccount.automount }}
      enableServiceLinks: false
      securityContext: {{- toYaml $operator.podSecurityContext | nindent 8 }}
      nodeSelector: {{- merge (dict "kubernetes.io/os" "linux") ($operator.nodeSelector | default dict) | toYaml | nindent 8 }}
      {{- range $field, $value := pick $operator "affinity" "imagePullSecrets" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "netbird-operator.selector" . | nindent 14 }}
      containers:
        - name: netbird-operator
          image: {{ include "netbird-operator.image" . | quote }}
          imagePullPolicy: {{ quote $operator.image.pullPolicy }}
          args: {{- include "netbird-operator.args" . | nindent 12 }}
          env: {{- include "netbird-operator.env" . | nindent 12 }}
          ports:
            - name: health
              containerPort: 8081
            {{- if $operator.metrics.enabled }}
            - name: metrics
              containerPort: {{ int $operator.metrics.port }}
            {{- end }}
          {{- $timings := dict "livenessProbe" (dict "periodSeconds" 20 "timeoutSeconds" 5) "readinessProbe" (dict "timeoutSeconds" 5) }}
          {{- range $probe, $path := dict "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            httpGet: {path: {{ $path }}, port: health}
            {{- merge (omit (get $operator $probe | default dict) "port") (get $timings $probe) | toYaml | nindent 12 }}
          {{- end }}
          resources: {{- toYaml $operator.resources | nindent 12 }}
          securityContext: {{- toYaml $operator.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            {{- /* A whole folder, because a subPath mount would never see a new token. */}}
            - name: netbird-api-key
              mountPath: /etc/netbird-operator/api-key
              readOnly: true
            {{- if or $api.caFromSecret.name $api.caFromConfigMap.name }}
            - name: netbird-ca
              mountPath: /etc/netbird-operator/ca
              readOnly: true
            {{- end }}
            {{- with $operator.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: netbird-api-key
          secret:
            secretName: {{ quote $api.keyFromSecret.name }}
            items:
              - {key: {{ quote $api.keyFromSecret.key }}, path: token}
        {{- if $api.caFromSecret.name }}
        - name: netbird-ca
          secret:
            secretName: {{ quote $api.caFromSecret.name }}
            items:
              - {key: {{ quote $api.caFromSecret.key }}, path: ca.crt}
        {{- else if $api.caFromConfigMap.name }}
        - name: netbird-ca
          configMap:
            name: {{ quote $api.caFromConfigMap.name }}
            items:
              - {key: {{ quote $api.caFromConfigMap.key }}, path: ca.crt}
        {{- end }}
        {{- with $operator.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
