writes:
  - 'AccessPolicy shop/oncall: revoke: update policy-1 (devs > resource-1, tcp/443)'
netbird:
  policy-1:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/oncall/1f51e7aadda0e66e-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: policy-1
    name: 'east/shop/oncall: web (ipv4) tcp'
    rules:
      - action: accept
        bidirectional: false
        description: Agreed with security
        destinationResource:
          id: resource-1
          type: host
        enabled: true
        name: 'east/shop/oncall: web (ipv4) tcp'
        ports:
          - "443"
        protocol: tcp
        sources:
          - id-devs
    source_posture_checks: []
