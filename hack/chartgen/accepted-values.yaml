# Values that pass the chart's schema without being in its values.yaml. A key with nothing under it takes anything.

# A parent chart passes these down.
global:
enabled: [boolean]

# The rest are of some version of NetBird's own chart. templates/old-values.yaml refuses those that cannot work.
clusterSecretsPermissions: {allowAllSecrets: }
gatewayAPI: [object]
ingress:
  enabled: [boolean]
  allowAutomaticPolicyCreation:
  kubernetesAPI:
  namespacedNetworks:
  policies:
  router:
netbirdAPI:
  key:
  keyFromSecret: [object, string]
  keyFromSecretKey:
  keyFromSecretName:
operator:
  fullnameOverride:
  nameOverride:
  livenessProbe: {port: , initialDelaySeconds: [integer], periodSeconds: [integer], successThreshold: [integer], timeoutSeconds: [integer]}
  readinessProbe: {port: , initialDelaySeconds: [integer], periodSeconds: [integer], successThreshold: [integer], timeoutSeconds: [integer]}
  service: {port: , type: }
webhook:
  cluster: {dnsDomain: }
  enableCertManager:
  failurePolicy: [string]
  keepTLSSecret:
  namespaceSelectors: [array, "null"]
  objectSelector: {matchExpressions: [array, "null"], matchLabels: [object, "null"]}
  service: {port: , targetPort: , type: }
  tls:

# Of its second chart, netbird-operator-config.
kubernetesAPI:
namespacedNetworks:
policies:
router:
serviceAccount:
