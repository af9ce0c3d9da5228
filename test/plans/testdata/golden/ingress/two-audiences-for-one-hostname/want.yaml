writes:
  - 'NetworkResource vpn/traefik: create service (app.proxy.example, private, for ops, / > https://resource-1:443, any certificate)'
conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True HostsPublished the reverse proxy lets some groups reach its hostnames
    - Synced=True Reconciled
    - 'Warning=True AudiencesDiffer not served as asked (AudiencesDiffer): app.proxy.example (Ingress shop/admin), app.proxy.example (Ingress shop/app), app.proxy.example (Ingress shop/solver). See status.hostnames, or the routes'' Events'
notices:
  - 'Ingress shop/admin: AudiencesDiffer: app.proxy.example is not served to every group: its routes name different groups in netbird.io/access-from, and NetBird cannot tell their paths apart, so only those that all name get in. Name the same groups, or use another hostname'
  - 'Ingress shop/app: AudiencesDiffer: app.proxy.example is not served to every group: its routes name different groups in netbird.io/access-from, and NetBird cannot tell their paths apart, so only those that all name get in. Name the same groups, or use another hostname'
  - 'Ingress shop/solver: AudiencesDiffer: app.proxy.example is not served to every group: its routes name different groups in netbird.io/access-from, and NetBird cannot tell their paths apart, so only those that all name get in. Name the same groups, or use another hostname'
netbird:
  service-1:
    ID: service-1
    Settings:
      access_groups:
        - id-ops
      auth: {}
      domain: app.proxy.example
      enabled: true
      name: app.proxy.example [netbird-operator/v1 east/NetworkResource/vpn/traefik/9c494de6]
      pass_host_header: true
      private: true
      targets:
        - enabled: true
          options:
            skip_tls_verify: true
          port: 443
          protocol: https
          target_id: resource-1
          target_type: host
    State: active
    Terminated: false
