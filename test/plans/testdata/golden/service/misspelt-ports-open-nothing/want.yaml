writes:
  - 'NetworkResource shop/web: create resource (10.96.0.1/32, named web.shop)'
  - 'NetworkResource shop/web: create record (web.shop.prod.internal A 10.96.0.1)'
conditions:
  NetworkResource shop/web:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=False NoPolicy no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy
    - Synced=True Reconciled
    - Warning=True PortsLeftOut on the Service, annotation netbird.io/acess-ports is unknown, and counts as an empty netbird.io/access-ports, which allows nothing. Correct its name
notices:
  - 'Service shop/web: PortsLeftOut: NetworkResource shop/web: on the Service, annotation netbird.io/acess-ports is unknown, and counts as an empty netbird.io/access-ports, which allows nothing. Correct its name'
children:
  NetworkResource shop/web:
    metadata:
      annotations:
        netbird.io/applied: cf38eac74054432d
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-service: "true"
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
