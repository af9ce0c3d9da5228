writes:
  - 'NetworkResource vpn/traefik: revoke: delete record-2'
  - 'NetworkResource vpn/traefik: update resource-1 (10.96.0.1/32, named traefik.vpn)'
  - 'NetworkResource vpn/traefik: create service (payroll.proxy.example, private, for ops, / > https://resource-1:443, any certificate)'
  - 'NetworkResource vpn/traefik: create service (wiki.proxy.example, private, for devs, / > https://resource-1:443, any certificate)'
  - 'AccessPolicy vpn/networkresource-traefik: revoke: delete policy-1'
conditions:
  NetworkResource vpn/traefik:
    - Ready=True Reconciled 10.96.0.1 is routed by NetworkRouter vpn/prod
    - Reachable=True HostsPublished the reverse proxy lets some groups reach its hostnames
    - Synced=True Reconciled
children:
  AccessPolicy vpn/networkresource-traefik: null
netbird:
  resource-1:
    address: 10.96.0.1/32
    description: '[netbird-operator/v1 east/NetworkResource/vpn/traefik/ipv4 dns=traefik.vpn~prod.internal publishes=true]'
    enabled: true
    groups: []
    id: resource-1
    name: east/vpn/traefik
    type: host
  service-1:
    ID: service-1
    Settings:
      access_groups:
        - id-ops
      auth: {}
      domain: payroll.proxy.example
      enabled: true
      name: payroll.proxy.example [netbird-operator/v1 east/NetworkResource/vpn/traefik/9c494de6]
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
  service-2:
    ID: service-2
    Settings:
      access_groups:
        - id-devs
      auth: {}
      domain: wiki.proxy.example
      enabled: true
      name: wiki.proxy.example [netbird-operator/v1 east/NetworkResource/vpn/traefik/9c494de6]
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
