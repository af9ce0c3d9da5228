writes:
  - 'NetworkRouter vpn/prod: update network-1 (prod)'
  - 'NetworkRouter vpn/prod: revoke: update entry-1 (ops, metric 9999)'
  - 'SetupKey vpn/networkrouter-prod: revoke: delete key-1'
  - 'NetworkRouter vpn/prod: delete group-1'
conditions:
  NetworkRouter vpn/prod:
    - Reconciling=True NoConnectedPeers NetBird shows none of the 1 existing peers as connected. Check netbird status on them
    - Ready=False NoConnectedPeers NetBird shows none of the 1 existing peers as connected. Check netbird status on them
    - Synced=True Reconciled
children:
  Deployment vpn/networkrouter-prod: null
  Group vpn/networkrouter-prod: null
  SetupKey vpn/networkrouter-prod: null
netbird:
  entry-1:
    enabled: true
    id: entry-1
    masquerade: true
    metric: 9999
    peer_groups:
      - id-ops
  network-1:
    HasPolicies: false
    ID: network-1
    description: '[netbird-operator/v1 east/NetworkRouter/vpn/prod/network installation=first peers=id-ops]'
    name: prod
