writes:
  - 'Group vpn/networkegress-prod: create group (networkegress-prod)'
  - 'SetupKey vpn/networkegress-prod: create key (networkegress-prod, in group-2, ephemeral)'
conditions:
  Group vpn/networkegress-prod:
    - 'Ready=True Reconciled Owned group, issued by api: an identity provider''s sync does not fill it'
    - Synced=True Reconciled
  NetworkEgress shop/orders:
    - Ready=True Reconciled Service orders leads to db.netbird.cloud through 3 pods
    - Synced=True Reconciled
    - Warning=True NoPolicy no policy lets the egress pods reach db.netbird.cloud on 5432/TCP, 6379/TCP, so nothing passes there. Add a policy whose source is their group "networkegress-prod [netbird-operator/v1 east/NetworkRouter/vpn/prod/egress]", or a group in spec.egress.groups of NetworkRouter vpn/prod
  SetupKey vpn/networkegress-prod:
    - Ready=True Reconciled the key is in Secret setup-key-networkegress-prod
    - Synced=True Reconciled
children:
  Deployment vpn/networkegress-prod:
    metadata:
      annotations:
        netbird.io/applied: 9b267ba5148bb54f
      labels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkegress
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkRouter
          name: prod
          uid: NetworkRouter vpn/prod
    spec:
      minReadySeconds: 15
      replicas: 3
      selector:
        matchLabels:
          app.kubernetes.io/instance: prod
          app.kubernetes.io/name: networkegress
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
        type: RollingUpdate
      template:
        metadata:
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib,netbird-status
            netbird.io/groups-hash: 11c1fded8d57f742
          labels:
            app.kubernetes.io/instance: prod
            app.kubernetes.io/name: networkegress
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - podAffinityTerm:
                    labelSelector:
                      matchLabels:
                        app.kubernetes.io/instance: prod
                        app.kubernetes.io/name: networkegress
                    matchLabelKeys:
                      - pod-template-hash
                    topologyKey: kubernetes.io/hostname
                  weight: 100
          automountServiceAccountToken: false
          containers:
            - env:
                - name: NB_SETUP_KEY
                  valueFrom:
                    secretKeyRef:
                      key: setup-key
                      name: setup-key-networkegress-prod
                - name: NB_MANAGEMENT_URL
                  value: http://127.0.0.1
                - name: NB_LOG_LEVEL
                  value: info
                - name: NB_LOG_FILE
                  value: console
                - name: NB_DAEMON_ADDR
                  value: unix:///var/lib/netbird/netbird.sock
                - name: NB_DISABLE_DNS
                  value: "true"
                - name: NB_DISABLE_SSH_CONFIG
                  value: "true"
                - name: NB_DISABLE_PROFILES
                  value: "true"
                - name: NB_USE_NETSTACK_MODE
                  value: "true"
                - name: NB_FORCE_USERSPACE_FIREWALL
                  value: "true"
                - name: USER
                  value: netbird
                - name: HOME
                  value: /var/lib/netbird
                - name: NB_SOCKS5_LISTENER_ADDRESS
                  value: 127.0.0.1
                - name: NB_SOCKS5_LISTENER_PORT
                  value: "1080"
                - name: NB_ENABLE_NETSTACK_LOCAL_FORWARDING
                  value: "false"
                - name: NB_BLOCK_INBOUND
                  value: "true"
              image: example.com/netbird:1
              lifecycle:
                preStop:
                  exec:
                    command:
                      - sh
                      - -c
                      - sleep 5; netbird deregister
              livenessProbe:
                exec:
                  command:
                    - netbird
                    - status
                    - --check
                    - ready
                failureThreshold: 3
                periodSeconds: 20
                timeoutSeconds: 10
              name: netbird
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - netbird status --check ready && netbird status --json >/run/netbird-status/status.json.new && mv /run/netbird-status/status.json.new /run/netbird-status/status.json
                failureThreshold: 3
                periodSeconds: 10
                timeoutSeconds: 5
              resources:
                requests:
                  cpu: 100m
                  memory: 128Mi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop:
                    - ALL
                readOnlyRootFilesystem: true
                runAsGroup: 65532
                runAsNonRoot: true
                runAsUser: 65532
                seccompProfile:
                  type: RuntimeDefault
              startupProbe:
                exec:
                  command:
                    - netbird
                    - status
                    - --check
                    - startup
                failureThreshold: 36
                periodSeconds: 5
                timeoutSeconds: 10
              terminationMessagePolicy: FallbackToLogsOnError
              volumeMounts:
                - mountPath: /var/lib/netbird
                  name: netbird-lib
                - mountPath: /run/netbird-status
                  name: netbird-status
            - args:
                - egress-forwarder
                - --rules-file=/etc/egress/rules.json
                - --status-file=/run/netbird-status/status.json
                - --socks5-address=127.0.0.1:1080
                - --pod-ip=$(POD_IP)
                - --health-probe-bind-address=:8081
                - --drain=5s
              env:
                - name: POD_IP
                  valueFrom:
                    fieldRef:
                      apiVersion: v1
                      fieldPath: status.podIP
              image: example.com/operator:1
              name: forwarder
              readinessProbe:
                failureThreshold: 5
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 2
                timeoutSeconds: 2
              resources:
                requests:
                  cpu: 10m
                  memory: 32Mi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop:
                    - ALL
                readOnlyRootFilesystem: true
                runAsGroup: 65532
                runAsNonRoot: true
                runAsUser: 65532
                seccompProfile:
                  type: RuntimeDefault
              terminationMessagePolicy: FallbackToLogsOnError
              volumeMounts:
                - mountPath: /etc/egress
                  name: egress-rules
                  readOnly: true
                - mountPath: /run/netbird-status
                  name: netbird-status
                  readOnly: true
          enableServiceLinks: false
          nodeSelector:
            kubernetes.io/os: linux
          serviceAccountName: default
          topologySpreadConstraints:
            - labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: prod
                  app.kubernetes.io/name: networkegress
              matchLabelKeys:
                - pod-template-hash
              maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: ScheduleAnyway
            - labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: prod
                  app.kubernetes.io/name: networkegress
              matchLabelKeys:
                - pod-template-hash
              maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: ScheduleAnyway
          volumes:
            - emptyDir: {}
              name: netbird-lib
            - emptyDir: {}
              name: netbird-status
            - downwardAPI:
                items:
                  - fieldRef:
                      apiVersion: v1
                      fieldPath: metadata.annotations['netbird.io/egress-rules']
                    path: rules.json
              name: egress-rules
  EndpointSlice shop/networkegress-orders-ipv4:
    addressType: IPv4
    endpoints:
      - addresses:
          - 0.128.0.3
        conditions:
          ready: true
          serving: true
          terminating: false
        nodeName: planned-3
        targetRef:
          kind: Pod
          name: planned-3
          namespace: vpn
          uid: planned
      - addresses:
          - 0.128.0.4
        conditions:
          ready: true
          serving: true
          terminating: false
        nodeName: planned-4
        targetRef:
          kind: Pod
          name: planned-4
          namespace: vpn
          uid: planned
      - addresses:
          - 0.128.0.5
        conditions:
          ready: true
          serving: true
          terminating: false
        nodeName: planned-5
        targetRef:
          kind: Pod
          name: planned-5
          namespace: vpn
          uid: planned
    metadata:
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io
        kubernetes.io/service-name: orders
        netbird.io/egress-router-name: prod
        netbird.io/egress-router-namespace: vpn
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: orders
          uid: Service shop/orders
    ports:
      - name: sql
        port: 23872
        protocol: TCP
      - name: cache
        port: 21859
        protocol: TCP
  Group vpn/networkegress-prod:
    metadata:
      annotations:
        netbird.io/applied: 7f88e3356dc001ac
      finalizers:
        - finalizers.netbird.io/group
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkRouter
          name: prod
          uid: NetworkRouter vpn/prod
    spec:
      deletionPolicy: Delete
      name: networkegress-prod [netbird-operator/v1 east/NetworkRouter/vpn/prod/egress]
      ownership: Own
  NetworkPolicy vpn/networkegress-prod:
    metadata:
      annotations:
        netbird.io/applied: d3ae2e914a2d4b5a
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkRouter
          name: prod
          uid: NetworkRouter vpn/prod
    spec:
      ingress:
        - from:
            - namespaceSelector:
                matchLabels:
                  kubernetes.io/metadata.name: shop
              podSelector:
                matchLabels:
                  app: web
            - namespaceSelector:
                matchLabels:
                  kubernetes.io/metadata.name: shop
              podSelector:
                matchLabels:
                  app: batch
          ports:
            - port: 23872
              protocol: TCP
            - port: 21859
              protocol: TCP
      podSelector:
        matchLabels:
          app.kubernetes.io/instance: prod
          app.kubernetes.io/name: networkegress
      policyTypes:
        - Ingress
  Pod vpn/planned-3:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib,netbird-status
        netbird.io/egress-rules: '[{"egress":"shop/orders","host":"db.netbird.cloud","ports":[{"name":"sql","port":5432,"protocol":"TCP","localPort":23872},{"name":"cache","port":6379,"protocol":"TCP","localPort":21859}]}]'
        netbird.io/groups-hash: 11c1fded8d57f742
      labels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkegress
  Pod vpn/planned-4:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib,netbird-status
        netbird.io/egress-rules: '[{"egress":"shop/orders","host":"db.netbird.cloud","ports":[{"name":"sql","port":5432,"protocol":"TCP","localPort":23872},{"name":"cache","port":6379,"protocol":"TCP","localPort":21859}]}]'
        netbird.io/groups-hash: 11c1fded8d57f742
      labels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkegress
  Pod vpn/planned-5:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib,netbird-status
        netbird.io/egress-rules: '[{"egress":"shop/orders","host":"db.netbird.cloud","ports":[{"name":"sql","port":5432,"protocol":"TCP","localPort":23872},{"name":"cache","port":6379,"protocol":"TCP","localPort":21859}]}]'
        netbird.io/groups-hash: 11c1fded8d57f742
      labels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkegress
  PodDisruptionBudget vpn/networkegress-prod:
    metadata:
      annotations:
        netbird.io/applied: 8fbcaa5710941a7b
      labels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkegress
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkRouter
          name: prod
          uid: NetworkRouter vpn/prod
    spec:
      maxUnavailable: 1
      selector:
        matchLabels:
          app.kubernetes.io/instance: prod
          app.kubernetes.io/name: networkegress
      unhealthyPodEvictionPolicy: AlwaysAllow
  Secret vpn/setup-key-networkegress-prod:
    data:
      setup-key: MDAwMDAwMDEtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAw
    metadata:
      annotations:
        netbird.io/setup-key-id: key-2
        netbird.io/setup-key-sha256: 01b8caf833d20498637a102aeebe5cf752a6a2b706b58d4a34dec9ddcaa7d1dc
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: SetupKey
          name: networkegress-prod
          uid: SetupKey vpn/networkegress-prod
  Service shop/orders:
    metadata:
      annotations:
        netbird.io/applied: 3eef14a987ab5d71
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/egress-router-name: prod
        netbird.io/egress-router-namespace: vpn
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkEgress
          name: orders
          uid: NetworkEgress shop/orders
    spec:
      clusterIP: 0.128.0.2
      clusterIPs:
        - 0.128.0.2
      ipFamilies:
        - IPv4
      ipFamilyPolicy: PreferDualStack
      ports:
        - name: sql
          port: 5432
          protocol: TCP
          targetPort: 5432
        - name: cache
          port: 6379
          protocol: TCP
          targetPort: 6379
      type: ClusterIP
    status:
      loadBalancer: {}
  SetupKey vpn/networkegress-prod:
    metadata:
      annotations:
        netbird.io/applied: 4ece7a4d4902bc6c
      finalizers:
        - finalizers.netbird.io/setupkey
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkRouter
          name: prod
          uid: NetworkRouter vpn/prod
    spec:
      autoGroups:
        - localRef:
            name: networkegress-prod
      deletionPolicy: Delete
      ephemeral: true
      name: networkegress-prod
      renewal: Auto
      renewalOverlap: 10m
netbird:
  group-2:
    id: group-2
    issued: api
    name: networkegress-prod [netbird-operator/v1 east/NetworkRouter/vpn/prod/egress]
    peers_count: 0
  key-2:
    allow_extra_dns_labels: false
    auto_groups:
      - group-2
    ephemeral: true
    expires: "0001-01-01T00:00:00Z"
    id: key-2
    key: 00000****
    name: networkegress-prod [netbird-operator/v1 east/SetupKey/vpn/networkegress-prod/1 for=e01f2f61ac652ae2]
    revoked: false
    state: ""
    usage_limit: 0
    used_times: 0
