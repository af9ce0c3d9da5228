writes:
  - 'NetworkResource vpn/services: create resource (10.96.0.0/16)'
  - 'AccessPolicy vpn/networkresource-services: create policy (guests > resource-2, tcp/443)'
conditions:
  AccessPolicy vpn/networkresource-services:
    - Ready=True Reconciled
    - Synced=True Reconciled
  NetworkResource vpn/services:
    - Ready=True Reconciled 10.96.0.0/16 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True HostsPublished the reverse proxy lets some groups reach its hostnames
    - Synced=True Reconciled
    - 'Warning=True ControllerOpen the NetBird policy "east/vpn/networkresource-services: services (ipv4) tcp" opens the controller itself, through resource "east/vpn/services". Its sources reach every host, and can forge the identity headers. Remove that access'
children:
  AccessPolicy vpn/networkresource-services:
    metadata:
      annotations:
        netbird.io/applied: d53c62acabd00968
      finalizers:
        - finalizers.netbird.io/accesspolicy
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkResource
          name: services
          uid: NetworkResource vpn/services
    spec:
      deletionPolicy: Delete
      rules:
        - from:
            - name: guests
          ports:
            - port: 443
              protocol: TCP
          to:
            - resourceRef:
                name: services
netbird:
  policy-2:
    description: '[netbird-operator/v1 east/AccessPolicy/vpn/networkresource-services/313f7b90a9b07706-tcp-597f152f94cb3e4a]'
    enabled: true
    id: policy-2
    name: 'east/vpn/networkresource-services: services (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-2
          type: subnet
        enabled: true
        name: 'east/vpn/networkresource-services: services (ipv4) tcp'
        ports:
          - "443"
        protocol: tcp
        sources:
          - id-guests
    source_posture_checks: []
  resource-2:
    address: 10.96.0.0/16
    description: '[netbird-operator/v1 east/NetworkResource/vpn/services/ipv4]'
    enabled: true
    groups: []
    id: resource-2
    name: east/vpn/services
    type: subnet
