# `make generate` derives values.schema.json and the table in README.md from this file.
# "# --" documents a value, and "# @schema" constrains it beyond the type of its default.

cluster:
  # -- Required. Marks what this cluster owns in NetBird, so it must be unique in the account.
  name: ""
  # -- The name before a rename. What is marked with it in NetBird is marked anew.
  previousName: ""
  # -- The DNS suffix of the cluster's Services. `svc.` is put before one that lacks it, so the cluster's domain will do.
  dns: svc.cluster.local
  # -- Take `dns` as it is, for a DNS server that serves Services under a suffix without `svc.`.
  dnsVerbatim: false

# -- The URL of the NetBird management server. Empty means NetBird Cloud, `https://api.netbird.io`, and is refused in an upgrade from another.
managementURL: ""

netbirdAPI:
  keyFromSecret:
    # -- The Secret, in the release's namespace, with the token of a NetBird user that has the Admin role.
    # @schema {minLength: 1}
    name: netbird-mgmt-api-key
    # -- The token's entry in that Secret.
    # @schema {minLength: 1}
    key: NB_API_KEY
  caFromSecret:
    # -- A Secret with the PEM certificates of the server's private CA. Router pods trust it too.
    name: ""
    # -- The certificates' entry in that Secret.
    key: ca.crt
  caFromConfigMap:
    # -- A ConfigMap to take the private CA from instead.
    name: ""
    # -- The certificates' entry in that ConfigMap.
    key: ca.crt
  # -- The id of the tenant to act on, for the token of a managed service provider.
  account: ""
  # -- The id of the account that the objects are in, to confirm a move to the token's.
  previousAccount: ""
  # -- Requests a minute. Keep it below the server's limit for the token.
  # @schema {minimum: 1}
  rateLimit: 100
  # -- Requests that may be sent at once after a quiet spell.
  # @schema {minimum: 1}
  rateBurst: 1000
  # -- How long one request may take.
  timeout: 30s
  # -- How often NetBird is read, which bounds how long an edit in its dashboard lasts.
  syncInterval: 60s

proxy:
  # -- The proxy for the operator's HTTPS requests to NetBird. Router pods cannot use one.
  httpsProxy: ""
  # -- The proxy for a management URL that starts with `http://`.
  httpProxy: ""
  # -- Comma-separated hosts to reach directly. The Kubernetes API server is always among them.
  noProxy: ""

# -- The NetBird client image of routers that name none. Empty means the operator's default.
routingClientImage: ""
# -- The mode of routers that name none: `Privileged`, `NetAdmin` or `Rootless`.
# @schema {enum: [Privileged, NetAdmin, Rootless]}
routerMode: Privileged
# -- Leave the uid of Rootless routers to the platform, as OpenShift requires.
rootlessPlatformUID: false
# -- Probe the routing pods, and delete the peer of one whose node is lost so that clients move on.
probeRouters: true
# -- URLs besides the cluster's own that a ClusterProxy's `apiServer` may name. They receive its ServiceAccount's token.
# @schema {items: {type: string}}
allowedAPIServers: []

# -- The NetworkRouter, as `namespace/name`, of Services that ask to be exposed and name none.
defaultRouter: ""
gatewayAPI:
  # -- Serve Gateways and their routes, and create the classes `netbird-public` and `netbird-private`. Install the CRDs of Gateway API first.
  enabled: false

# -- Serve only these namespaces, with a Role in each one that exists. Empty means all, with a ClusterRole.
# @schema {items: {type: string}}
watchNamespaces: []
# -- Namespaces that may enrol machines and open up or own any group without an annotation, or `*` for a cluster with one team.
# @schema {items: {type: string}}
trustedNamespaces: []
# -- Let a namespace do only what its `netbird.io/allowed-*` annotations allow.
restrictNamespaces: false
# -- `enforce`, or `warn` to report what the namespaces' limits would refuse and refuse nothing.
# @schema {enum: [enforce, warn]}
tenancy: enforce
# -- Write to NetBird even while another live cluster has this cluster's name.
takeOver: false

general:
  # -- Labels for the chart's objects and for those that the operator creates.
  # @schema {additionalProperties: {type: string}}
  labels: {}

# -- Replaces the chart's name in labels and object names.
nameOverride: ""
# -- Replaces the name of the chart's objects.
fullnameOverride: ""

userRoles:
  # -- Create ClusterRoles for a viewer, a tenant and an administrator, for you to bind.
  create: true
  # -- Add their rights to Kubernetes' own roles `view`, `edit` and `admin`, in that order.
  aggregate: false

crds:
  # -- Install and upgrade the CRDs and their admission policy with the chart. They are kept on uninstall, and left to another release that has them.
  install: true

operator:
  # -- One replica leads and the others stand by. Above one, they get a PodDisruptionBudget.
  # @schema {minimum: 0}
  replicaCount: 1
  image:
    # -- The image's registry, unless the repository includes it.
    registry: ""
    # -- No image is published yet: build one with `make image` and name it here.
    # @schema {minLength: 1}
    repository: netbird-operator
    # -- Empty means the chart's `appVersion`.
    tag: ""
    # -- Pins the image, as `sha256:...`.
    digest: ""
    # -- When the node pulls the image.
    # @schema {enum: [Always, IfNotPresent, Never]}
    pullPolicy: IfNotPresent
  # -- Secrets for pulling the operator's image, each as `{name: ...}`. Proxy and egress pods run that image too, and take theirs from their `podTemplate`.
  imagePullSecrets: []
  # -- `debug`, `info` or `error`.
  # @schema {enum: [debug, info, error]}
  logLevel: info
  # -- `json` or `text`.
  # @schema {enum: [json, text]}
  logFormat: json
  metrics:
    # -- Serve Prometheus metrics over plain HTTP, behind a Service.
    enabled: true
    # -- The port of the metrics. 8081 is taken by the health probes.
    # @schema {minimum: 1, maximum: 65535}
    port: 8080
    # -- The type of the Service.
    # @schema {enum: [ClusterIP, NodePort, LoadBalancer]}
    type: ClusterIP
    serviceMonitor:
      # -- Create a ServiceMonitor for the Prometheus operator.
      enabled: false
      # -- How often Prometheus scrapes.
      interval: 30s
      # -- Labels that your Prometheus selects ServiceMonitors by.
      # @schema {additionalProperties: {type: string}}
      labels: {}
    podMonitor:
      # -- Create a PodMonitor for the agents in the routing pods. The PrometheusRule then has their alerts too.
      enabled: false
      # -- How often Prometheus scrapes.
      interval: 30s
      # -- Labels that your Prometheus selects PodMonitors by.
      # @schema {additionalProperties: {type: string}}
      labels: {}
    prometheusRule:
      # -- Create a PrometheusRule with alerts. They expect the `job` label that the ServiceMonitor gives.
      enabled: false
      # -- Labels that your Prometheus selects rules by.
      # @schema {additionalProperties: {type: string}}
      labels: {}
    dashboard:
      # -- Create a ConfigMap with a Grafana dashboard.
      enabled: false
      # -- Labels that Grafana's sidecar finds dashboards by.
      # @schema {additionalProperties: {type: string}}
      labels: {grafana_dashboard: "1"}
  serviceAccount:
    # -- Create the ServiceAccount. Otherwise `name` must be that of an existing one.
    create: true
    # -- Empty means the name of the chart's other objects.
    name: ""
    # -- Mount the account's token. Turn it off only if `volumes` provides one.
    automount: true
    # -- Annotations for the ServiceAccount.
    # @schema {additionalProperties: {type: string}}
    annotations: {}
  # -- Annotations for the operator's pods. They can override the cluster autoscaler's `safe-to-evict`, which is true.
  # @schema {additionalProperties: {type: string}}
  podAnnotations: {}
  # -- Labels for the operator's pods. The selector labels cannot be overridden.
  # @schema {additionalProperties: {type: string}}
  podLabels: {}
  # -- The pod's security context. The uid is the image's, 65532, or the one that the platform assigns.
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  # -- The container's security context.
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  # -- The container's requests and limits.
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  # -- More flags for the operator. They win over those that the chart sets.
  # @schema {items: {type: string}}
  extraArgs: []
  # -- More environment variables, as in a pod's `env`.
  extraEnv: []
  # -- More volumes for the pod.
  volumes: []
  # -- More mounts for the container.
  volumeMounts: []
  # -- The pod's priority class.
  priorityClassName: ""
  # -- The pod's node selector, to which `kubernetes.io/os: linux` is added.
  # @schema {additionalProperties: {type: string}}
  nodeSelector: {}
  # -- The pod's tolerations.
  tolerations: []
  # -- The pod's affinity. Replicas are spread softly over nodes in any case.
  affinity: {}
