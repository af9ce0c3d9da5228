conditions:
  DNSZone other/copy:
    - Ready=True Reconciled Borrowed zone prod.internal
    - Synced=True Reconciled
    - 'Warning=True BorrowedZoneDiffers the zone is borrowed, so it is not changed: it has other distributionGroups'
