conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
    - 'Warning=True NeedsPerHost not served as asked (NeedsPerHost): payroll.prod.internal (Ingress shop/payroll). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/payroll: NeedsPerHost: payroll.prod.internal gets no record, because netbird.io/access-from asks for an audience of its own, and NetworkResource vpn/traefik has one for all hosts. The controller still serves it to that audience, if they send its name. Set hostAccess: PerHost there, or remove the annotation'
