writes:
  - 'NameserverGroup vpn/corp: create nameservers (lab.example.com > 9.9.9.9:53, for devs+ops)'
conditions:
  NameserverGroup vpn/corp:
    - 'Stalled=True InvalidSpec spec.domains[0]: a domain has every name under it, so write corp.example.com; spec.domains[1]: "10.0.0.1" is an IP, not a domain. A server''s address goes in spec.servers; spec.domains[2]: "a b" is not a valid domain: only letters, digits, - and _ are allowed; spec.servers[0].address: "dns.example.com" is not the IP of a server. NetBird takes no name, and a port goes in port; spec.servers[1].address: "192.0.2.53:53" is not the IP of a server. NetBird takes no name, and a port goes in port'
    - 'Ready=False InvalidSpec spec.domains[0]: a domain has every name under it, so write corp.example.com; spec.domains[1]: "10.0.0.1" is an IP, not a domain. A server''s address goes in spec.servers; spec.domains[2]: "a b" is not a valid domain: only letters, digits, - and _ are allowed; spec.servers[0].address: "dns.example.com" is not the IP of a server. NetBird takes no name, and a port goes in port; spec.servers[1].address: "192.0.2.53:53" is not the IP of a server. NetBird takes no name, and a port goes in port'
    - Synced=True Reconciled
netbird:
  nameservers-1:
    description: '[netbird-operator/v1 east/NameserverGroup/vpn/corp/nameservers]'
    domains:
      - lab.example.com
    enabled: true
    groups:
      - id-devs
      - id-ops
    id: nameservers-1
    name: corp-ac8fa97a
    nameservers:
      - ip: 9.9.9.9
        ns_type: udp
        port: 53
    primary: false
    search_domains_enabled: false
