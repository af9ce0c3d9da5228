conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True ZoneNotFound not served as asked (ZoneNotFound): wiki.apps.example.com (Ingress shop/wiki). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/wiki: ZoneNotFound: wiki.apps.example.com gets no record, because no zone in NetBird holds it. Declare a DNSZone with the domain apps.example.com'
