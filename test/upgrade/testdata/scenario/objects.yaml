# At least one object of each kind, using every feature that has a stored format.
# Deadlines are decades away, so that a recording does not go stale.
apiVersion: v1
kind: Namespace
metadata: {name: vpn}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {vpn: "yes"}
  annotations:
    netbird.io/allowed-source-groups: devs, support, contractors, shop-*
    netbird.io/allowed-member-groups: shop-*, devs
    netbird.io/allowed-addresses: "*.example.internal, *.netbird.cloud"
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: created, namespace: shop}
spec: {name: shop-backends}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: adopted, namespace: shop}
spec: {name: shop-admins, ownership: Own}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: borrowed, namespace: shop}
spec: {name: devs}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: kept, namespace: vpn}
spec: {name: gateways, deletionPolicy: Orphan}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: renewed, namespace: shop}
spec:
  name: renewed
  duration: 394200h
  renewalOverlap: 262800h
  autoGroups: [{localRef: {name: created}}]
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: limited, namespace: shop}
spec:
  name: build "runners"
  ephemeral: true
  allowExtraDnsLabels: true
  usageLimit: 5
  duration: 438000h
  renewal: Never
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: owned, namespace: vpn}
spec:
  domain: prod.example.internal
  distributionGroups: [{name: All}]
  searchDomain: true
  records:
    - {name: db, type: CNAME, content: db.example.com}
    - {name: "*.apps", type: A, content: 10.0.32.10, ttl: 60}
    - {name: "@", type: AAAA, content: "fd00::10"}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: borrowed, namespace: vpn}
spec:
  domain: corp.example.internal
  records:
    # The dashboard has an equal record, so this one is borrowed.
    - {name: printer, type: A, content: 10.0.48.1}
    - {name: scanner, type: A, content: 10.0.48.2}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: prod, namespace: vpn}
spec:
  dnsZoneRef: {name: prod.example.internal}
  groups: [{localRef: {name: kept}}]
  allowedNamespaces: {matchLabels: {vpn: "yes"}}
  workloadOverride:
    replicas: 2
    labels: {tier: edge}
    podTemplate:
      spec:
        containers:
          - name: netbird
            resources: {limits: {memory: 512Mi}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata:
  name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
  namespace: vpn
spec:
  networkName: office
  mode: Rootless
  metric: 100
  workloadOverride: {replicas: 1}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  ipFamilyPolicy: RequireDualStack
  selector: {app: web}
  ports:
    - {name: https, port: 443}
    - {name: quic, port: 443, protocol: UDP}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web, namespace: shop}
spec:
  networkRouterRef: {name: prod, namespace: vpn}
  serviceRef: {name: web}
  dnsAliases: [wiki, shop.corp.example.internal, "*.shop.corp.example.internal"]
  groups: [{localRef: {name: created}}]
  access:
    - from: [{name: devs}]
    - from: [{name: support}]
      ports: [{port: 8000, endPort: 8100}, {port: 22}, {protocol: ICMP}]
      postureChecks: [{name: managed-laptops}]
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{port: 5432}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: db, namespace: shop}
spec:
  networkRouterRef: {name: prod, namespace: vpn}
  serviceRef: {name: db}
  name: Orders database
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: nodes, namespace: vpn}
spec:
  networkRouterRef: {name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest}
  address: 10.0.16.0/20
  access:
    - from: [{name: support}]
      ports: [{protocol: All}]
---
apiVersion: v1
kind: Service
metadata:
  name: grafana
  namespace: shop
  annotations:
    netbird.io/network-router: vpn/prod
    netbird.io/access-from: devs,support
    netbird.io/dns-aliases: graphs
spec:
  selector: {app: grafana}
  ports: [{port: 80, targetPort: 3000}]
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: backends, namespace: shop}
spec:
  expiresAt: "2100-01-01T00:00:00Z"
  rules:
    - from: [{localRef: {name: borrowed}}, {name: contractors, optional: true}]
      to: [{resourceRef: {name: db}}, {group: {localRef: {name: created}}}]
      ports: [{port: 5432}, {protocol: UDP, port: 6000, endPort: 6100}]
      postureChecks: [{name: managed-laptops}]
    - from: [{localRef: {name: adopted}}]
      to: [{group: {name: shop-backends}}]
      ports: [{port: 22}]
      bidirectional: true
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: expired, namespace: shop}
spec:
  expiresAt: "2020-01-01T00:00:00Z"
  rules:
    - from: [{name: support}]
      to: [{resourceRef: {name: db}}]
      ports: [{port: 5432}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: virtual, namespace: vpn}
spec:
  addressRanges: [10.250.0.0/24]
  workloadOverride: {replicas: 1}
  egress:
    workloadOverride: {replicas: 1}
---
apiVersion: v1
kind: Service
metadata: {name: cache, namespace: shop}
spec:
  selector: {app: cache}
  ports: [{port: 6379}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: cache, namespace: shop}
spec:
  networkRouterRef: {name: virtual, namespace: vpn}
  serviceRef: {name: cache}
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {name: api, namespace: vpn}
spec:
  clusterName: prod
  serviceAccountName: default
  identity: {user: Email}
  access:
    - from: [{name: devs}]
  workloadOverride: {replicas: 1}
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: runners, namespace: shop}
spec:
  setupKeyRef: {name: limited}
  podSelector: {matchLabels: {app: runner}}
  extraDNSLabels: [runners]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: ledger, namespace: shop}
spec:
  networkRouterRef: {name: virtual, namespace: vpn}
  target: {fqdn: {hostname: ledger.netbird.cloud}}
  ports: [{name: sql, port: 5432}, {name: syslog, port: 514, protocol: UDP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec: {controllerName: gateway.netbird.io/controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: internet, namespace: vpn}
spec:
  gatewayClassName: netbird-public
  listeners:
    - {name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  namespace: shop
  annotations: {netbird.io/access-from: devs}
spec:
  parentRefs: [{name: internet, namespace: vpn}]
  hostnames: [shop.proxy.example.internal]
  rules:
    - backendRefs: [{name: grafana, port: 80}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: blog
  annotations: {netbird.io/allowed-member-groups: servers, netbird.io/allowed-addresses: 100.64.0.25}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: hosts, namespace: blog}
spec:
  name: hosts
  autoGroups: [{name: servers}]
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: ssh, namespace: blog}
spec:
  rules:
    - from: [{name: support}]
      to: [{group: {name: servers}}]
      ports: [{port: 22}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: mail, namespace: blog}
spec:
  networkRouterRef: {name: virtual, namespace: vpn}
  target: {ip: {address: 100.64.0.25}}
  ports: [{name: smtp, port: 25}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: office, namespace: vpn}
spec:
  existingPeers: {groups: [{name: office-gateways}]}
---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {name: office, namespace: vpn}
spec:
  domains: [office.example.com]
  servers: [{address: 192.0.2.53}]
  distributionGroups: [{name: support}]
---
apiVersion: netbird.io/v1alpha1
kind: ReverseProxy
metadata: {name: apps, namespace: vpn}
spec:
  domain: apps.example.internal
  tlsSecretRef: {name: apps-tls}
  public: {type: ClusterIP}
  workloadOverride: {replicas: 1}
---
apiVersion: v1
kind: Service
metadata: {name: shared, namespace: vpn}
spec:
  selector: {app: shared}
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: shared, namespace: vpn}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: shared}
  hostnamesFrom: [{ingressClassName: shared}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: handbook, namespace: shop}
spec:
  ingressClassName: shared
  rules: [{host: handbook.prod.example.internal}]
---
apiVersion: v1
kind: Service
metadata: {name: guarded, namespace: vpn}
spec:
  selector: {app: guarded}
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: guarded, namespace: vpn}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: guarded}
  hostnamesFrom: [{ingressClassName: guarded}]
  hostAccess: PerHost
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: crm
  namespace: shop
  annotations: {netbird.io/access-from: support}
spec:
  ingressClassName: guarded
  rules: [{host: crm.apps.example.internal}]
---
apiVersion: v1
kind: Service
metadata:
  name: etcd
  namespace: shop
  annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: devs}
spec:
  clusterIP: None
  selector: {app: etcd}
  ports: [{port: 2379}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: etcd, namespace: shop}
spec:
  serviceName: etcd
  selector: {matchLabels: {app: etcd}}
  template:
    metadata: {labels: {app: etcd}}
    spec: {containers: [{name: etcd, image: etcd}]}
