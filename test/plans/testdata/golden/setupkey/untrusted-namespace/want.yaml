conditions:
  SetupKey other/ci:
    - 'Stalled=True NotPermitted namespace other may not enrol machines; an administrator can allow it with: kubectl annotate namespace other netbird.io/allowed-member-groups=ops'
    - 'Ready=False NotPermitted namespace other may not enrol machines; an administrator can allow it with: kubectl annotate namespace other netbird.io/allowed-member-groups=ops'
    - Synced=True Reconciled
