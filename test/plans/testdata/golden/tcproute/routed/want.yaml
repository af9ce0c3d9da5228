writes:
  - 'NetworkResource shop/cache: create resource (10.96.0.6/32, named cache.shop)'
  - 'NetworkResource shop/cache: create record (cache.shop.prod.internal A 10.96.0.6)'
conditions:
  NetworkResource shop/cache:
    - Ready=True Reconciled 10.96.0.6 is routed by NetworkRouter vpn/prod
    - Reachable=False NoPolicy no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy
    - Synced=True Reconciled
children:
  Gateway vpn/private:
    metadata: {}
    spec:
      gatewayClassName: netbird-private
      listeners:
        - allowedRoutes:
            namespaces:
              from: All
          name: prod
          port: 1
          protocol: gateway.netbird.io/NetworkRouter
    status:
      conditions:
        - lastTransitionTime: "2030-01-01T00:00:00Z"
          message: ""
          observedGeneration: 1
          reason: Accepted
          status: "True"
          type: Accepted
        - lastTransitionTime: "2030-01-01T00:00:00Z"
          message: ""
          observedGeneration: 1
          reason: Programmed
          status: "True"
          type: Programmed
      listeners:
        - attachedRoutes: 1
          conditions:
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Accepted
              status: "True"
              type: Accepted
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: ResolvedRefs
              status: "True"
              type: ResolvedRefs
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Programmed
              status: "True"
              type: Programmed
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
  NetworkResource shop/cache:
    metadata:
      annotations:
        netbird.io/applied: 0f0b0a2928fc04ce
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-route: "true"
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: cache
          uid: Service shop/cache
    spec:
      deletionPolicy: Delete
      networkRouterRef:
        name: prod
        namespace: vpn
      serviceRef:
        name: cache
  TCPRoute shop/cache:
    metadata: {}
    spec:
      parentRefs:
        - name: private
          namespace: vpn
      rules:
        - backendRefs:
            - name: cache
              port: 6379
    status:
      parents:
        - conditions:
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Accepted
              status: "True"
              type: Accepted
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: ResolvedRefs
              status: "True"
              type: ResolvedRefs
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Programmed
              status: "True"
              type: Programmed
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: private
            namespace: vpn
netbird:
  record-1:
    ZoneID: zone-1
    content: 10.96.0.6
    id: record-1
    name: cache.shop.prod.internal
    ttl: 300
    type: A
  resource-1:
    address: 10.96.0.6/32
    description: '[netbird-operator/v1 east/NetworkResource/shop/cache/ipv4 dns=cache.shop~prod.internal]'
    enabled: true
    groups: []
    id: resource-1
    name: east/shop/cache
    type: host
