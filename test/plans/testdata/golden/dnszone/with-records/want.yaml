writes:
  - 'DNSZone shop/corp: create zone (corp.internal, for devs)'
  - 'DNSZone shop/corp: create record (db.corp.internal A 192.0.2.1)'
  - 'DNSZone shop/corp: create record (sql.corp.internal CNAME db.corp.internal)'
conditions:
  DNSZone shop/corp:
    - Ready=True Reconciled Owned zone corp.internal
    - Synced=True Reconciled
netbird:
  record-1:
    ZoneID: zone-2
    content: 192.0.2.1
    id: record-1
    name: db.corp.internal
    ttl: 300
    type: A
  record-2:
    ZoneID: zone-2
    content: db.corp.internal
    id: record-2
    name: sql.corp.internal
    ttl: 300
    type: CNAME
  zone-2:
    ID: zone-2
    Title: corp.internal
    distribution_groups:
      - id-devs
    domain: corp.internal
    enable_search_domain: false
    enabled: true
    name: corp.internal [netbird-operator/v1 east/DNSZone/shop/corp/zone]
