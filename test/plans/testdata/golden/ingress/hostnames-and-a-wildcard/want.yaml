writes:
  - 'NetworkResource vpn/traefik: create record (*.preview.prod.internal A 10.96.0.1, tagged)'
  - 'NetworkResource vpn/traefik: create record (wiki.prod.internal A 10.96.0.1, tagged)'
netbird:
  record-2:
    ZoneID: zone-1
    content: 10.96.0.1
    id: record-2
    name: '*.preview.prod.internal'
    ttl: 275
    type: A
  record-3:
    ZoneID: zone-1
    content: 10.96.0.1
    id: record-3
    name: wiki.prod.internal
    ttl: 275
    type: A
