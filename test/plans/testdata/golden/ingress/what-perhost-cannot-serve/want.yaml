conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=False NoPolicy no hostname is served to anybody, and under PerHost no policy opens the controller itself
    - Synced=True Reconciled
    - 'Warning=True InvalidSpec not served as asked (InvalidSpec): *.proxy.example (Ingress shop/previews); not served as asked (NoAudience): ada.proxy.example (Ingress shop/person), typo.proxy.example (Ingress shop/typo); not served as asked (NoProxy): wiki.example.com (Ingress shop/elsewhere). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/elsewhere: NoProxy: no reverse proxy that serves wiki.example.com is connected. Use a hostname under proxy.example, or add a custom domain in NetBird'
  - 'Ingress shop/person: NoAudience: ada.proxy.example is served to nobody: NetBird''s reverse proxy takes only groups, so person:ada@example.com gets nothing'
  - 'Ingress shop/previews: InvalidSpec: *.proxy.example is not served, because under PerHost it would need a wildcard, which NetBird''s reverse proxy lacks. List the hostnames'
  - 'Ingress shop/typo: NoAudience: typo.proxy.example is served to nobody: NetBird has no group named "opps" (case matters)'
