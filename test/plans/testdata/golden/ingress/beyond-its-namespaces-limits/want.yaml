writes:
  - 'NetworkResource vpn/traefik: revoke: delete record-3'
conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True NotPermitted not served as asked (NotPermitted): wiki.prod.internal (Ingress shop/wiki). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/wiki: NotPermitted: namespace shop may not use address wiki.prod.internal; an administrator can allow it in the Namespace''s annotation netbird.io/allowed-addresses'
