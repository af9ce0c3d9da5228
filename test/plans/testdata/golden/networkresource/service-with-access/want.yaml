writes:
  - 'NetworkResource shop/web: create resource (10.96.0.1/32, named web.shop+www)'
  - 'NetworkResource shop/web: create record (web.shop.prod.internal A 10.96.0.1)'
  - 'NetworkResource shop/web: create record (www.prod.internal A 10.96.0.1)'
  - 'AccessPolicy shop/networkresource-web: create policy (devs > resource-1, tcp/443)'
  - 'AccessPolicy shop/networkresource-web: create policy (devs > resource-1, udp/53)'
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
        netbird.io/applied: 54e544c1507948c4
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
            - port: 53
              protocol: UDP
          to:
            - resourceRef:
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
  policy-2:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-udp-3e4d45d848e33edd]'
    enabled: true
    id: policy-2
    name: 'east/shop/networkresource-web: web (ipv4) udp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/networkresource-web: web (ipv4) udp'
        ports:
          - "53"
        protocol: udp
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
  record-2:
    ZoneID: zone-1
    content: 10.96.0.1
    id: record-2
    name: www.prod.internal
    ttl: 300
    type: A
  resource-1:
    address: 10.96.0.1/32
    description: '[netbird-operator/v1 east/NetworkResource/shop/web/ipv4 dns=web.shop~prod.internal,www~prod.internal]'
    enabled: true
    groups: []
    id: resource-1
    name: east/shop/web
    type: host
