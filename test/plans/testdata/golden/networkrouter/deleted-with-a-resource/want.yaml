writes:
  - 'NetworkResource shop/web: revoke: delete policy-1'
  - 'NetworkResource shop/web: revoke: delete policy-2'
  - 'NetworkResource shop/web: revoke: delete record-1'
  - 'NetworkResource shop/web: revoke: delete resource-1'
  - 'NetworkRouter vpn/prod: revoke: delete entry-1'
  - 'SetupKey vpn/networkrouter-prod: revoke: delete key-1'
  - 'Group vpn/networkrouter-prod: delete group-1'
  - 'NetworkRouter vpn/prod: delete network-1 after listing networks'
conditions:
  AccessPolicy shop/networkresource-web:
    - Reconciling=True ResourceNotFound NetworkResource shop/web is not in NetBird yet
    - Ready=False ResourceNotFound NetworkResource shop/web is not in NetBird yet
    - Synced=True Reconciled
  NetworkResource shop/web:
    - 'Reconciling=True RouterNotFound NetworkRouter vpn/prod does not exist; AccessPolicy networkresource-web: NetworkResource shop/web is not in NetBird yet'
    - 'Ready=False RouterNotFound NetworkRouter vpn/prod does not exist; AccessPolicy networkresource-web: NetworkResource shop/web is not in NetBird yet'
    - Reachable=False Withdrawn the resource is not routed
    - Synced=True Reconciled
children:
  Deployment vpn/networkrouter-prod: null
  Group vpn/networkrouter-prod: null
  SetupKey vpn/networkrouter-prod: null
