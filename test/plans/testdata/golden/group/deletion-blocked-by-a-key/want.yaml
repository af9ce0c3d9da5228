conditions:
  Group shop/team:
    - Reconciling=True DeletionBlocked group "team" is not deleted because of setup key "ci". Remove what is named, or set deletionPolicy to Orphan
    - Ready=False DeletionBlocked group "team" is not deleted because of setup key "ci". Remove what is named, or set deletionPolicy to Orphan
    - Synced=True Reconciled
