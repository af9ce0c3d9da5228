resources:
  - vpn.yaml
  - web.yaml
