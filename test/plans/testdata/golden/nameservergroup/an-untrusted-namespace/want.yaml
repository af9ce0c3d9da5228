conditions:
  NameserverGroup other/corp:
    - 'Stalled=True NotPermitted namespace other may not answer the lookups for corp.example.com; an administrator can allow it with: kubectl annotate namespace other netbird.io/allowed-addresses=corp.example.com'
    - 'Ready=False NotPermitted namespace other may not answer the lookups for corp.example.com; an administrator can allow it with: kubectl annotate namespace other netbird.io/allowed-addresses=corp.example.com'
    - Synced=True Reconciled
