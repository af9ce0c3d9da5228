writes:
  - 'NetworkResource shop/site: create resource (10.96.0.4/32, named site.shop)'
  - 'NetworkResource shop/site: create record (site.shop.prod.internal A 10.96.0.4)'
  - 'PublishedRoute shop/site: create service (site.proxy.example, login, for devs+ops, / > http://resource-1:80)'
conditions:
  NetworkResource shop/site:
    - Ready=True Reconciled 10.96.0.4 is routed by NetworkRouter vpn/prod
    - Reachable=False NoPolicy no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy
    - Synced=True Reconciled
  PublishedRoute shop/site:
    - Ready=True Reconciled published at site.proxy.example
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True Accepted
        - Programmed=True Programmed
      listeners:
        - attachedRoutes: 1
          conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=True Programmed
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
  HTTPRoute shop/site:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=True Programmed
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
            namespace: vpn
  NetworkResource shop/site:
    metadata:
      annotations:
        netbird.io/applied: 23a5c1a3e27385b4
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-route: "true"
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: site
          uid: Service shop/site
    spec:
      deletionPolicy: Delete
      networkRouterRef:
        name: prod
        namespace: vpn
      serviceRef:
        name: site
  PublishedRoute shop/site:
    metadata:
      annotations:
        netbird.io/applied: 667f2a8d3c7e6fbe
      finalizers:
        - finalizers.netbird.io/publishedroute
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: gateway.networking.k8s.io/v1
          controller: true
          kind: HTTPRoute
          name: site
          uid: HTTPRoute shop/site
    spec:
      deletionPolicy: Delete
      revision: bd2ad5edcdf9333a
netbird:
  record-1:
    ZoneID: zone-1
    content: 10.96.0.4
    id: record-1
    name: site.shop.prod.internal
    ttl: 300
    type: A
  resource-1:
    address: 10.96.0.4/32
    description: '[netbird-operator/v1 east/NetworkResource/shop/site/ipv4 dns=site.shop~prod.internal]'
    enabled: true
    groups: []
    id: resource-1
    name: east/shop/site
    type: host
  service-1:
    ID: service-1
    Settings:
      access_groups: []
      auth:
        bearer_auth:
          distribution_groups:
            - id-devs
            - id-ops
          enabled: true
      domain: site.proxy.example
      enabled: true
      name: site.proxy.example [netbird-operator/v1 east/PublishedRoute/shop/site/http]
      pass_host_header: true
      private: false
      targets:
        - enabled: true
          port: 80
          protocol: http
          target_id: resource-1
          target_type: host
    State: active
    Terminated: false
