writes:
  - 'Group shop/team: create group (team)'
conditions:
  Group shop/ops:
    - 'Ready=True Reconciled Borrowed group, issued by api: an identity provider''s sync does not fill it'
    - Synced=True Reconciled
  Group shop/team:
    - 'Ready=True Reconciled Owned group, issued by api: an identity provider''s sync does not fill it'
    - Synced=True Reconciled
netbird:
  group-2:
    id: group-2
    issued: api
    name: team
    peers_count: 0
