writes:
  - 'Group shop/team: update group-2 (crew) after listing groups'
netbird:
  group-2:
    id: group-2
    issued: api
    name: crew
    peers_count: 0
