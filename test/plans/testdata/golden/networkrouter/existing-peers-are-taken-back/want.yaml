writes:
  - 'NetworkRouter vpn/office: revoke: delete entry-2'
  - 'NetworkRouter vpn/office: update network-2 (office)'
conditions:
  NetworkRouter vpn/office:
    - Stalled=True NotPermitted namespace vpn may not create, own, join or open up group "ops"; an administrator can allow it in the Namespace's annotation netbird.io/allowed-member-groups; no peer routes the network
    - Ready=False NotPermitted namespace vpn may not create, own, join or open up group "ops"; an administrator can allow it in the Namespace's annotation netbird.io/allowed-member-groups; no peer routes the network
    - Synced=True Reconciled
netbird:
  network-2:
    HasPolicies: false
    ID: network-2
    description: '[netbird-operator/v1 east/NetworkRouter/vpn/office/network installation=first]'
    name: office
