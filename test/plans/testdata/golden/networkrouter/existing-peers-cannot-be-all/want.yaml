writes:
  - 'NetworkRouter vpn/office: create network (office)'
conditions:
  NetworkRouter vpn/office:
    - 'Stalled=True InvalidSpec spec.existingPeers.groups: All would have every laptop route the network. Put the routing peers in a group of their own; no peer routes the network'
    - 'Ready=False InvalidSpec spec.existingPeers.groups: All would have every laptop route the network. Put the routing peers in a group of their own; no peer routes the network'
    - Synced=True Reconciled
netbird:
  network-2:
    HasPolicies: false
    ID: network-2
    description: '[netbird-operator/v1 east/NetworkRouter/vpn/office/network installation=first]'
    name: office
