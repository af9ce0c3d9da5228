writes:
  - 'Person -/ada%40example.com: create group (person:ada@example.com)'
  - 'Person -/ada%40example.com: update group-2 (person:ada@example.com, with laptop-ada)'
  - 'AccessPolicy shop/ada: create policy (group-2 > devs, tcp/22)'
conditions:
  AccessPolicy shop/ada:
    - Ready=True Reconciled
    - Synced=True Reconciled
netbird:
  group-2:
    id: group-2
    issued: api
    name: person:ada@example.com [netbird-operator/v1 east/Person/-/ada%40example.com/devices]
    peers_count: 0
  policy-1:
    description: '[netbird-operator/v1 east/AccessPolicy/shop/ada/53a3ffe028d26482-tcp-095d10d81e88eb36 expires=1893463200]'
    enabled: true
    id: policy-1
    name: 'east/shop/ada: groups tcp'
    rules:
      - action: accept
        bidirectional: false
        destinations:
          - id-devs
        enabled: true
        name: 'east/shop/ada: groups tcp'
        ports:
          - "22"
        protocol: tcp
        sources:
          - group-2
    source_posture_checks: []
