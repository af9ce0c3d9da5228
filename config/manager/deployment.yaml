apiVersion: apps/v1
kind: Deployment
metadata:
  name: netbird-operator
spec:
  replicas: 1
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      serviceAccountName: netbird-operator
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      nodeSelector:
        kubernetes.io/os: linux
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: netbird-operator
              app.kubernetes.io/instance: netbird-operator
      containers:
        - name: netbird-operator
          image: netbird-operator:0.1.0
          imagePullPolicy: IfNotPresent
          args:
            - --leader-elect=true
            - --runtime-namespace=$(POD_NAMESPACE)
            - --operator-image=$(OPERATOR_IMAGE)
            - --cluster-dns=svc.cluster.local
            - --cluster-name=$(CLUSTER_NAME)
            - --health-probe-bind-address=:8081
            - --log-format=json
            - --log-level=info
            - --metrics-bind-address=:8080
            - --netbird-api-key-file=/etc/netbird-operator/api-key/token
            - --netbird-management-url=https://api.netbird.io
            - --netbird-rate-burst=1000
            - --netbird-rate-limit=100
            - --netbird-timeout=30s
            - --router-mode=Privileged
            - --sync-interval=60s
            - --webhook-configuration=netbird-operator-sidecar.netbird
            - --webhook-service=netbird-operator-sidecar
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: OPERATOR_IMAGE
              value: netbird-operator:0.1.0
            # No default is safe: two clusters with one name would claim each other's objects.
            - name: CLUSTER_NAME
              valueFrom:
                configMapKeyRef:
                  name: netbird-operator
                  key: cluster-name
          ports:
            - name: health
              containerPort: 8081
            - name: metrics
              containerPort: 8080
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: netbird-api-key
              mountPath: /etc/netbird-operator/api-key
              readOnly: true
      volumes:
        - name: netbird-api-key
          secret:
            secretName: netbird-mgmt-api-key
            items:
              - {key: NB_API_KEY, path: token}
