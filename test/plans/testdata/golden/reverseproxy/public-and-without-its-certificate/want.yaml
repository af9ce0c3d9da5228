writes:
  - 'ReverseProxy vpn/apps: create token'
conditions:
  ReverseProxy vpn/apps:
    - Reconciling=True CertificateUnusable Secret vpn/apps-tls does not exist. Create it, or have cert-manager do so, for *.apps.example.com
    - Ready=False CertificateUnusable Secret vpn/apps-tls does not exist. Create it, or have cert-manager do so, for *.apps.example.com
    - Synced=True Reconciled
children:
  Deployment vpn/reverseproxy-apps:
    metadata:
      annotations:
        netbird.io/applied: 992c22b4149aa0d9
      labels:
        app.kubernetes.io/instance: apps
        app.kubernetes.io/name: reverseproxy
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: ReverseProxy
          name: apps
          uid: ReverseProxy vpn/apps
    spec:
      minReadySeconds: 15
      replicas: 3
      selector:
        matchLabels:
          app.kubernetes.io/instance: apps
          app.kubernetes.io/name: reverseproxy
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
        type: RollingUpdate
      template:
        metadata:
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib
            netbird.io/groups-hash: token-1
          labels:
            app.kubernetes.io/instance: apps
            app.kubernetes.io/name: reverseproxy
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - podAffinityTerm:
                    labelSelector:
                      matchLabels:
                        app.kubernetes.io/instance: apps
                        app.kubernetes.io/name: reverseproxy
                    matchLabelKeys:
                      - pod-template-hash
                    topologyKey: kubernetes.io/hostname
                  weight: 100
          automountServiceAccountToken: false
          containers:
            - env:
                - name: NB_PROXY_TOKEN
                  valueFrom:
                    secretKeyRef:
                      key: token
                      name: reverseproxy-apps-token
                - name: NB_PROXY_MANAGEMENT_ADDRESS
                  value: http://127.0.0.1
                - name: NB_PROXY_ALLOW_INSECURE
                  value: "true"
                - name: NB_PROXY_DOMAIN
                  value: apps.example.com
                - name: NB_PROXY_ADDRESS
                  value: :8443
                - name: NB_PROXY_HEALTH_ADDRESS
                  value: :8080
                - name: NB_PROXY_CERTIFICATE_DIRECTORY
                  value: /certs
                - name: NB_PROXY_PRIVATE
                  value: "true"
                - name: NB_PROXY_TUNNEL_CACHE_TTL
                  value: 5s
                - name: NB_PROXY_SUPPORTS_CUSTOM_PORTS
                  value: "false"
                - name: NB_PROXY_DISABLE_GEOLOCATION
                  value: "true"
                - name: NB_DISABLE_NAT_MAPPER
                  value: "true"
                - name: USER
                  value: netbird
                - name: HOME
                  value: /var/lib/netbird
              image: ghcr.io/netbirdio/reverse-proxy:0.77.1
              livenessProbe:
                httpGet:
                  path: /healthz/live
                  port: 8080
                periodSeconds: 20
                timeoutSeconds: 5
              name: netbird
              ports:
                - containerPort: 8443
                  name: https
                  protocol: TCP
              readinessProbe:
                failureThreshold: 2
                httpGet:
                  path: /healthz/ready
                  port: 8080
                periodSeconds: 5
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
                failureThreshold: 90
                httpGet:
                  path: /healthz/startup
                  port: 8080
                periodSeconds: 2
                timeoutSeconds: 5
              terminationMessagePolicy: FallbackToLogsOnError
              volumeMounts:
                - mountPath: /var/lib/netbird
                  name: netbird-lib
                - mountPath: /certs
                  name: certificate
                  readOnly: true
          enableServiceLinks: false
          nodeSelector:
            kubernetes.io/os: linux
          serviceAccountName: default
          topologySpreadConstraints:
            - labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: apps
                  app.kubernetes.io/name: reverseproxy
              matchLabelKeys:
                - pod-template-hash
              maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: ScheduleAnyway
            - labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: apps
                  app.kubernetes.io/name: reverseproxy
              matchLabelKeys:
                - pod-template-hash
              maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: ScheduleAnyway
          volumes:
            - emptyDir: {}
              name: netbird-lib
            - name: certificate
              secret:
                secretName: apps-tls
  PodDisruptionBudget vpn/reverseproxy-apps:
    metadata:
      annotations:
        netbird.io/applied: b4cca506154f36b3
      labels:
        app.kubernetes.io/instance: apps
        app.kubernetes.io/name: reverseproxy
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: ReverseProxy
          name: apps
          uid: ReverseProxy vpn/apps
    spec:
      maxUnavailable: 1
      selector:
        matchLabels:
          app.kubernetes.io/instance: apps
          app.kubernetes.io/name: reverseproxy
      unhealthyPodEvictionPolicy: AlwaysAllow
  Secret vpn/reverseproxy-apps-token:
    data:
      token: cGxhbm5lZC10b2tlbi0x
    metadata:
      annotations:
        netbird.io/proxy-token-id: token-1
        netbird.io/proxy-token-sha256: f80e04abe546875154723f2c6d3c5b530eeedbd477bded63c1e959f2a09ffaea
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: ReverseProxy
          name: apps
          uid: ReverseProxy vpn/apps
  Service vpn/reverseproxy-apps:
    metadata:
      annotations:
        external-dns.alpha.kubernetes.io/hostname: '*.apps.example.com'
        netbird.io/applied: ff6ab625825093a0
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: ReverseProxy
          name: apps
          uid: ReverseProxy vpn/apps
    spec:
      clusterIP: 0.128.0.2
      clusterIPs:
        - 0.128.0.2
      ipFamilies:
        - IPv4
      ports:
        - name: https
          port: 443
          protocol: TCP
          targetPort: 8443
      selector:
        app.kubernetes.io/instance: apps
        app.kubernetes.io/name: reverseproxy
      type: LoadBalancer
    status:
      loadBalancer:
        ingress:
          - ip: 0.128.0.3
netbird:
  token-1:
    id: token-1
    name: apps.example.com [netbird-operator/v1 east/ReverseProxy/vpn/apps/token]
    revoked: false
