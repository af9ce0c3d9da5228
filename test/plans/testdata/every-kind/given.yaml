# An object of each kind, with access that an edit can widen or narrow.
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {namespace: vpn, name: prod}
spec:
  dnsZoneRef: {name: prod.internal}
  workloadOverride: {replicas: 1}
  allowedNamespaces: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [shop]}]}
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {namespace: vpn, name: api}
spec:
  clusterName: prod
  serviceAccountName: api-proxy
  workloadOverride: {replicas: 1}
  access: [{from: [{name: devs}]}]
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: spare}
spec:
  name: spare
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: ci}
spec:
  name: ci
  autoGroups: [{name: devs}, {name: ops}]
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: waiting}
spec:
  name: waiting
  autoGroups: [{name: later}]
---
apiVersion: netbird.io/v1alpha1
kind: SidecarProfile
metadata: {name: web}
spec:
  setupKeyRef: {name: ci}
  podSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: corp}
spec:
  domain: corp.internal
  distributionGroups: [{name: devs}, {name: ops}]
  records: [{name: db, type: A, content: 192.0.2.1}]
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, annotations: {netbird.io/allowed-addresses: "*"}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: db}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  address: 192.0.2.1
  groups: [{name: guests}]
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: guests}
spec:
  name: guests
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: ssh}
spec:
  rules:
    - from: [{name: ops}, {localRef: {name: guests}}]
      to: [{resourceRef: {name: db}}]
      ports: [{port: 22}]
      postureChecks: [{name: managed}]
---
apiVersion: v1
kind: Service
metadata: {name: web, annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: "devs, ops"}}  # web
spec:
  selector: {app: web}
  clusterIP: 10.96.0.1
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata: {namespace: other, name: web, annotations: {netbird.io/network-router: vpn/prod}}
spec:
  selector: {app: web}
  clusterIP: 10.96.0.2
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {namespace: vpn, name: staff}
spec:
  rules: [{from: [{name: ops}], to: [{group: {name: devs}}], ports: [{port: 22}]}]
---
apiVersion: v1
kind: Service
metadata: {name: wiki, annotations: {netbird.io/expose: "true", netbird.io/policy: staff, netbird.io/policy-ports: "80,443"}}
spec:
  selector: {app: wiki}
  clusterIP: 10.96.0.3
  ports: [{name: http, port: 80}, {name: https, port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: orders}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  target: {fqdn: {hostname: db.netbird.cloud}}
  ports: [{name: sql, port: 5432}, {name: cache, port: 6379}]
  allowFrom: [{podSelector: {matchLabels: {app: web}}}, {podSelector: {matchLabels: {app: batch}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-public}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: netbird-private}
spec:
  controllerName: gateway.netbird.io/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: public}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: private}
spec:
  gatewayClassName: netbird-private
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: vpn, name: closed}
spec:
  gatewayClassName: netbird-public
  listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: Same}}}]
---
apiVersion: v1
kind: Service
metadata: {name: site}
spec:
  selector: {app: site}
  clusterIP: 10.96.0.4
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, annotations: {netbird.io/access-from: "devs, ops"}}  # site
spec:
  parentRefs: [{namespace: vpn, name: public}]
  hostnames: [site.proxy.example]
  rules: [{backendRefs: [{name: site, port: 80}]}]
---
apiVersion: v1
kind: Service
metadata: {name: blog}
spec:
  selector: {app: blog}
  clusterIP: 10.96.0.5
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog, annotations: {netbird.io/access-from: ops}}
spec:
  parentRefs: [{namespace: vpn, name: closed}]
  hostnames: [blog.proxy.example]
  rules: [{backendRefs: [{name: blog, port: 80}]}]
---
apiVersion: v1
kind: Service
metadata: {name: cache}
spec:
  selector: {app: cache}
  clusterIP: 10.96.0.6
  ports: [{port: 6379}]
---
apiVersion: v1
kind: Service
metadata: {name: queue}
spec:
  selector: {app: queue}
  clusterIP: 10.96.0.7
  ports: [{port: 5672}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cache}
spec:
  parentRefs: [{namespace: vpn, name: private}]
  rules: [{backendRefs: [{name: cache, port: 6379}]}]
---
apiVersion: v1
kind: Service
metadata: {name: shared}
spec:
  selector: {app: shared}
  clusterIP: 10.96.0.8
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: shared}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  serviceRef: {name: shared}
  hostnamesFrom: [{ingressClassName: shared}]
  access: [{from: [{name: devs}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: docs}
spec:
  ingressClassName: shared
  rules: [{host: docs.prod.internal}]
---
apiVersion: v1
kind: Service
metadata: {name: guarded}
spec:
  selector: {app: guarded}
  clusterIP: 10.96.0.9
  ports: [{port: 443}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: guarded}
spec:
  networkRouterRef: {namespace: vpn, name: prod}
  serviceRef: {name: guarded}
  hostnamesFrom: [{ingressClassName: guarded}]
  hostAccess: PerHost
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: crm, annotations: {netbird.io/access-from: "devs, ops"}}  # crm
spec:
  ingressClassName: guarded
  rules: [{host: crm.proxy.example}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: office}
spec:
  existingPeers: {groups: [{name: devs}, {name: ops}]}
---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {name: corp}
spec:
  domains: [corp.example, lab.example]
  servers: [{address: 192.0.2.53}]
  distributionGroups: [{name: ops}, {name: devs}]  # lookups
---
apiVersion: netbird.io/v1alpha1
kind: ReverseProxy
metadata: {name: apps}
spec:
  domain: apps.example
  tlsSecretRef: {name: apps-tls}
  workloadOverride: {replicas: 1}
  public: {type: NodePort}
