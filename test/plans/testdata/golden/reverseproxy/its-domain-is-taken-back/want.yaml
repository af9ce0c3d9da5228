writes:
  - 'ReverseProxy shop/apps: revoke: delete token-1'
conditions:
  ReverseProxy shop/apps:
    - Stalled=True NotPermitted namespace shop may not use address apps.example.com; an administrator can allow it in the Namespace's annotation netbird.io/allowed-addresses
    - Ready=False NotPermitted namespace shop may not use address apps.example.com; an administrator can allow it in the Namespace's annotation netbird.io/allowed-addresses
    - Synced=True Reconciled
children:
  Deployment shop/reverseproxy-apps: null
