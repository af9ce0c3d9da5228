conditions:
  NetworkResource shop/db:
    - 'Stalled=True NotPermitted namespace shop may not use address 192.0.2.1 through another namespace''s router; an administrator can allow it with: kubectl annotate namespace shop netbird.io/allowed-addresses=192.0.2.1'
    - 'Ready=False NotPermitted namespace shop may not use address 192.0.2.1 through another namespace''s router; an administrator can allow it with: kubectl annotate namespace shop netbird.io/allowed-addresses=192.0.2.1'
    - Reachable=False Withdrawn the resource is not routed
    - Synced=True Reconciled
