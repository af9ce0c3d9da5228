conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True HostnameConflict not served as asked (HostnameConflict): wiki.prod.internal (Ingress other/wiki). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress other/wiki: HostnameConflict: wiki.prod.internal is held by Ingress shop/wiki, which decides who reaches it. The controller may serve this route''s paths to them too. Use another hostname'
