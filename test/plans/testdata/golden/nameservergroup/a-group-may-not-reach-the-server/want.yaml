writes:
  - 'NetworkResource vpn/dns: create resource (192.168.10.0/24)'
  - 'NameserverGroup vpn/corp: create nameservers (corp.example.com > 192.168.10.53:53, for devs+ops)'
  - 'AccessPolicy vpn/networkresource-dns: create policy (ops > resource-1, udp/53)'
  - 'AccessPolicy vpn/networkresource-dns: create policy (devs > resource-1, tcp/53)'
conditions:
  AccessPolicy vpn/networkresource-dns:
    - Ready=True Reconciled
    - Synced=True Reconciled
  NameserverGroup vpn/corp:
    - Ready=True Reconciled the lookups for corp.example.com go to 192.168.10.53
    - Synced=True Reconciled
    - Warning=True ServerUnreachable no policy lets devs reach 192.168.10.53 on 53/UDP, so their lookups time out. Give them that access
  NetworkResource vpn/dns:
    - Ready=True Reconciled 192.168.10.0/24 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
children:
  AccessPolicy vpn/networkresource-dns:
    metadata:
      annotations:
        netbird.io/applied: 3e466e59cca10692
      finalizers:
        - finalizers.netbird.io/accesspolicy
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkResource
          name: dns
          uid: NetworkResource vpn/dns
    spec:
      deletionPolicy: Delete
      rules:
        - from:
            - name: ops
          ports:
            - port: 53
              protocol: UDP
          to:
            - resourceRef:
                name: dns
        - from:
            - name: devs
          ports:
            - port: 53
              protocol: TCP
          to:
            - resourceRef:
                name: dns
netbird:
  nameservers-1:
    description: '[netbird-operator/v1 east/NameserverGroup/vpn/corp/nameservers]'
    domains:
      - corp.example.com
    enabled: true
    groups:
      - id-devs
      - id-ops
    id: nameservers-1
    name: corp-ac8fa97a
    nameservers:
      - ip: 192.168.10.53
        ns_type: udp
        port: 53
    primary: false
    search_domains_enabled: false
  policy-1:
    description: '[netbird-operator/v1 east/AccessPolicy/vpn/networkresource-dns/049ffbaa8f221345-udp-56f44b9f24b4e016]'
    enabled: true
    id: policy-1
    name: 'east/vpn/networkresource-dns: dns (ipv4) udp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: subnet
        enabled: true
        name: 'east/vpn/networkresource-dns: dns (ipv4) udp'
        ports:
          - "53"
        protocol: udp
        sources:
          - id-ops
    source_posture_checks: []
  policy-2:
    description: '[netbird-operator/v1 east/AccessPolicy/vpn/networkresource-dns/049ffbaa8f221345-tcp-3e4d45d848e33edd]'
    enabled: true
    id: policy-2
    name: 'east/vpn/networkresource-dns: dns (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: subnet
        enabled: true
        name: 'east/vpn/networkresource-dns: dns (ipv4) tcp'
        ports:
          - "53"
        protocol: tcp
        sources:
          - id-devs
    source_posture_checks: []
  resource-1:
    address: 192.168.10.0/24
    description: '[netbird-operator/v1 east/NetworkResource/vpn/dns/ipv4]'
    enabled: true
    groups: []
    id: resource-1
    name: east/vpn/dns
    type: subnet
