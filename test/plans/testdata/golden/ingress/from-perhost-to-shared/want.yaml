writes:
  - 'NetworkResource vpn/traefik: revoke: delete service-1'
  - 'NetworkResource vpn/traefik: revoke: delete service-2'
  - 'NetworkResource vpn/traefik: update resource-1 (10.96.0.1/32, named traefik.vpn)'
  - 'AccessPolicy vpn/networkresource-traefik: create policy (devs > resource-1, tcp/80+443)'
conditions:
  AccessPolicy vpn/networkresource-traefik:
    - Ready=True Reconciled
    - Synced=True Reconciled
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True NeedsPerHost not served as asked (NeedsPerHost): payroll.proxy.example (Ingress shop/payroll); not served as asked (ZoneNotFound): wiki.proxy.example (Ingress shop/wiki). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/payroll: NeedsPerHost: payroll.proxy.example gets no record, because netbird.io/access-from asks for an audience of its own, and NetworkResource vpn/traefik has one for all hosts. The controller still serves it to that audience, if they send its name. Set hostAccess: PerHost there, or remove the annotation'
  - 'Ingress shop/wiki: ZoneNotFound: wiki.proxy.example gets no record, because no zone in NetBird holds it. Declare a DNSZone with the domain proxy.example'
children:
  AccessPolicy vpn/networkresource-traefik:
    metadata:
      annotations:
        netbird.io/applied: 14968680c88e7a32
      finalizers:
        - finalizers.netbird.io/accesspolicy
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkResource
          name: traefik
          uid: NetworkResource vpn/traefik
    spec:
      deletionPolicy: Delete
      rules:
        - from:
            - name: devs
          ports:
            - port: 80
              protocol: TCP
            - port: 443
              protocol: TCP
          to:
            - resourceRef:
                name: traefik
netbird:
  policy-2:
    description: '[netbird-operator/v1 east/AccessPolicy/vpn/networkresource-traefik/c1b6f7ebfbb67da1-tcp-f2caba1f0699e966]'
    enabled: true
    id: policy-2
    name: 'east/vpn/networkresource-traefik: traefik (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/vpn/networkresource-traefik: traefik (ipv4) tcp'
        ports:
          - "80"
          - "443"
        protocol: tcp
        sources:
          - id-devs
    source_posture_checks: []
  resource-1:
    address: 10.96.0.1/32
    description: '[netbird-operator/v1 east/NetworkResource/vpn/traefik/ipv4 dns=traefik.vpn~prod.internal ttl=275]'
    enabled: true
    groups: []
    id: resource-1
    name: east/vpn/traefik
    type: host
