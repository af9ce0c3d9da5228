# Turns on every optional part of the chart, with text that YAML or the kubelet could mistake for something else.
cluster: {name: "123", dns: svc.example.local}
managementURL: "https://netbird.example.com/a#b"
netbirdAPI:
  keyFromSecret: {name: "1e3", key: "true"}
  caFromConfigMap: {name: roots}
  account: "a: $(b)"
  previousAccount: "0123"
proxy: {httpsProxy: "http://user:pa$$@proxy.example.com", noProxy: .example.local}
routingClientImage: mirror.example.com/netbird:1
routerMode: Rootless
rootlessPlatformUID: true
watchNamespaces: [default, "007", default]
trustedNamespaces: ["007", "*"]
restrictNamespaces: true
takeOver: true
general:
  labels: {billed: "no", code: "010"}
fullnameOverride: everything
operator:
  replicaCount: 2
  image: {registry: registry.example.com, tag: "1.10"}
  imagePullSecrets: [{name: pull}]
  metrics:
    port: 9090
    podMonitor: {enabled: true, labels: {release: monitoring}}
    serviceMonitor: {enabled: true, labels: {release: monitoring}}
    prometheusRule: {enabled: true}
    dashboard: {enabled: true}
  serviceAccount: {name: "null", annotations: {note: "{{ .Values }}"}}
  podAnnotations: {note: "line one\nline: two"}
  podLabels: {app.kubernetes.io/name: other, code: "011"}
  extraArgs: [--leader-elect-lease-duration=30s]
  extraEnv: [{name: GOGC, value: "50"}]
  volumes: [{name: scratch, emptyDir: {}}]
  volumeMounts: [{name: scratch, mountPath: /tmp}]
  priorityClassName: high
  nodeSelector: {spot: "false"}
  tolerations: [{operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: edge, operator: DoesNotExist}]}]
