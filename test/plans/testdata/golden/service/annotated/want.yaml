writes:
  - 'NetworkResource shop/web: create resource (10.96.0.1/32, named web.shop)'
  - 'NetworkResource shop/web: create record (web.shop.prod.internal A 10.96.0.1)'
  - 'AccessPolicy shop/networkresource-web: create policy (devs > resource-1, tcp/443)'
conditions:
  AccessPolicy shop/networkresource-web:
    - Ready=True Reconciled
    - Synced=True Reconciled
  NetworkResource shop/web:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
children:
  AccessPolicy shop/networkresource-web:
    metadata:
      annotations:
        netbird.io/applied: 407791f4a40e7964
      finalizers:
        - finalizers.netbird.io/accesspolicy
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkResource
          name: web
          uid: NetworkResource shop/web
    spec:
      deletionPolicy: Delete
      rules:
        - from:
            - name: devs
          ports:
            - port: 443
              protocol: TCP
          to:
            - resourceRef:
                name: web
  NetworkResource shop/web:
    metadata:
      annotations:
        netbird.io/applied: d4e6391a8ee935c5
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
      access:
        - from:
            - name: devs
          ports:
            - port: 443
              protocol: TCP
      deletionPolicy: Delete
      networkRouterRef:
        name: prod
        namespace: vpn
      serviceRef:
        name: web
netbird:
  policy-1:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: policy-1
    name: 'east/shop/networkresource-web: web (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/networkresource-web: web (ipv4) tcp'
        ports:
          - "443"
        protocol: tcp
        sources:
          - id-devs
    source_posture_checks: []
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
