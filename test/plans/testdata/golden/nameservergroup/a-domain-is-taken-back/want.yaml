writes:
  - 'NameserverGroup shop/corp: revoke: update nameservers-1 (lab.example.com > 9.9.9.9:53, for devs+ops)'
conditions:
  NameserverGroup shop/corp:
    - Stalled=True NotPermitted namespace shop may not use address corp.example.com; an administrator can allow it in the Namespace's annotation netbird.io/allowed-addresses
    - Ready=False NotPermitted namespace shop may not use address corp.example.com; an administrator can allow it in the Namespace's annotation netbird.io/allowed-addresses
    - Synced=True Reconciled
netbird:
  nameservers-1:
    description: '[netbird-operator/v1 east/NameserverGroup/shop/corp/nameservers]'
    domains:
      - lab.example.com
    enabled: true
    groups:
      - id-devs
      - id-ops
    id: nameservers-1
    name: corp-3cab5d20
    nameservers:
      - ip: 9.9.9.9
        ns_type: udp
        port: 53
    primary: false
    search_domains_enabled: false
