conditions:
  AccessAssertion shop/db:
    - 'Stalled=True AssertionBroken spec.expect[0]: NetBird policy "Quick fix" lets "guests" reach NetworkResource shop/db on 5432/TCP. Take that access away, or change the assertion'
    - 'Ready=False AssertionBroken spec.expect[0]: NetBird policy "Quick fix" lets "guests" reach NetworkResource shop/db on 5432/TCP. Take that access away, or change the assertion'
    - Synced=True Reconciled
