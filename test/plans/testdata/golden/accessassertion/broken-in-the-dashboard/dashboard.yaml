- op: add
  path: /Policies/-
  value:
    id: theirs
    name: Quick fix
    enabled: true
    rules: [{id: theirs, enabled: true, action: accept, protocol: all, sources: [id-guests], destinationResource: {id: resource-1, type: host}}]
