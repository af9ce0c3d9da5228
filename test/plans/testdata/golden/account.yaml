Groups:
  - {id: id-All, name: All, issued: api}
  - {id: id-devs, name: devs, issued: api}
  - {id: id-guests, name: guests, issued: api}
  - {id: id-ops, name: ops, issued: api}
PostureChecks: [{id: id-managed, name: managed}]
Users:
  - {id: u-ada, email: ada@example.com, auto_groups: [id-devs, id-ops]}
  - {id: u-bo, email: bo@example.com, auto_groups: [id-devs]}
Peers:
  - {id: laptop-ada, user_id: u-ada, ip: 100.64.0.1, groups: [id-All, id-devs, id-ops]}
  - {id: laptop-bo, user_id: u-bo, ip: 100.64.0.2, groups: [id-All, id-devs]}
ProxyDomains: [{domain: proxy.example, validated: true, supports_private: true}]
