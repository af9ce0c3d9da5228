conditions:
  SidecarProfile shop/batch:
    - Reconciling=True SetupKeyNotFound SetupKey missing does not exist, so the selected pods cannot start. Create it in this namespace
    - Ready=False SetupKeyNotFound SetupKey missing does not exist, so the selected pods cannot start. Create it in this namespace
    - Synced=True Reconciled
  SidecarProfile shop/web:
    - Ready=True Reconciled new pods get the client, with the key in Secret setup-key-app
    - Synced=True Reconciled
