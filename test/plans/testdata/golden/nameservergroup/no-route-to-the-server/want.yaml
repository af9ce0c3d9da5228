writes:
  - 'NameserverGroup vpn/corp: create nameservers (corp.example.com+lab.example.com > 192.168.10.53:53+9.9.9.9:5353, for devs+ops)'
conditions:
  NameserverGroup vpn/corp:
    - Ready=True Reconciled the lookups for corp.example.com, lab.example.com go to 192.168.10.53, 9.9.9.9
    - Synced=True Reconciled
    - Warning=True ServerUnreachable no resource or peer in NetBird has the address 192.168.10.53, so its lookups time out away from that network. Add a NetworkResource for it, with access on 53/UDP
netbird:
  nameservers-1:
    description: '[netbird-operator/v1 east/NameserverGroup/vpn/corp/nameservers]'
    domains:
      - corp.example.com
      - lab.example.com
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
      - ip: 9.9.9.9
        ns_type: udp
        port: 5353
    primary: false
    search_domains_enabled: false
