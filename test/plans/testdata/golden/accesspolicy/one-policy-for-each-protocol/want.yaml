writes:
  - 'AccessPolicy shop/oncall: create policy (ops > resource-1, tcp/443)'
  - 'AccessPolicy shop/oncall: create policy (ops > resource-1, udp/53)'
  - 'AccessPolicy shop/oncall: create policy (ops > resource-1, icmp)'
conditions:
  AccessPolicy shop/oncall:
    - Ready=True Reconciled
    - Synced=True Reconciled
  NetworkResource shop/web:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
netbird:
  policy-1:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/oncall/1f51e7aadda0e66e-tcp-55cb0f924ab74a60]'
    enabled: true
    id: policy-1
    name: 'east/shop/oncall: web (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/oncall: web (ipv4) tcp'
        ports:
          - "443"
        protocol: tcp
        sources:
          - id-ops
    source_posture_checks: []
  policy-2:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/oncall/1f51e7aadda0e66e-udp-56f44b9f24b4e016]'
    enabled: true
    id: policy-2
    name: 'east/shop/oncall: web (ipv4) udp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/oncall: web (ipv4) udp'
        ports:
          - "53"
        protocol: udp
        sources:
          - id-ops
    source_posture_checks: []
  policy-3:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/oncall/1f51e7aadda0e66e-icmp-915b58b1356bc30e]'
    enabled: true
    id: policy-3
    name: 'east/shop/oncall: web (ipv4) icmp'
    rules:
      - action: accept
        bidirectional: false
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/oncall: web (ipv4) icmp'
        protocol: icmp
        sources:
          - id-ops
    source_posture_checks: []
