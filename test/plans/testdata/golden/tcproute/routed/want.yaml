writes:
  - 'NetworkResource shop/web: create resource (10.96.0.1/32, named web.shop)'
  - 'NetworkResource shop/web: create record (web.shop.prod.internal A 10.96.0.1)'
conditions:
  NetworkResource shop/web:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=False NoPolicy no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy
    - Synced=True Reconciled
children:
  Gateway vpn/private:
    status:
      conditions:
        - Accepted=True ListenersNotValid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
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
        - attachedRoutes: 0
          conditions:
            - Accepted=False UnsupportedProtocol listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False Invalid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
          name: http
  NetworkResource shop/web:
    metadata:
      annotations:
        netbird.io/applied: b30c00de07364bfe
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-route: "true"
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: web
          uid: Service shop/web
    spec:
      deletionPolicy: Delete
      networkRouterRef:
        name: prod
        namespace: vpn
      serviceRef:
        name: web
  TCPRoute shop/web:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=True Programmed
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: private
            namespace: vpn
netbird:
  record-1:
    ZoneID: zone-1
    content: 10.96.0.1
    id: record-1
    name: web.shop.prod.internal
    ttl: 300
    type: A
  resource-1:
    address: 10.96.0.1/32
    description: '[netbird-operator/v1 east/NetworkResource/shop/web/ipv4 dns=web.shop~prod.internal]'
    enabled: true
    groups: []
    id: resource-1
    name: east/shop/web
    type: host
