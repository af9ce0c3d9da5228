conditions:
  AccessAssertion shop/db:
    - Ready=True Holds every expectation holds
    - Synced=True Reconciled
