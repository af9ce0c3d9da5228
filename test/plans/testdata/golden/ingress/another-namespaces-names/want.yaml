conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True NotPermitted not served as asked (NotPermitted): db-0.db.shop.prod.internal (Ingress other/b), web.shop.prod.internal (Ingress other/a). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress other/a: NotPermitted: namespace other may not take the DNS name web.shop.prod.internal, which by default belongs to a Service of namespace shop. Choose another name'
  - 'Ingress other/b: NotPermitted: namespace other may not take the DNS name db-0.db.shop.prod.internal, which by default belongs to a Service of namespace shop. Choose another name'
