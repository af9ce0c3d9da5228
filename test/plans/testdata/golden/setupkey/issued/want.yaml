writes:
  - 'SetupKey shop/ci: create key (ci, in ops, ephemeral)'
conditions:
  SetupKey shop/ci:
    - Ready=True Reconciled the key is in Secret setup-key-ci
    - Synced=True Reconciled
children:
  Secret shop/setup-key-ci:
    data:
      setup-key: MDAwMDAwMDEtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAw
    metadata:
      annotations:
        netbird.io/setup-key-id: key-2
        netbird.io/setup-key-sha256: 01b8caf833d20498637a102aeebe5cf752a6a2b706b58d4a34dec9ddcaa7d1dc
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: SetupKey
          name: ci
          uid: SetupKey shop/ci
netbird:
  key-2:
    allow_extra_dns_labels: false
    auto_groups:
      - id-ops
    ephemeral: true
    expires: "0001-01-01T00:00:00Z"
    id: key-2
    key: 00000****
    name: ci [netbird-operator/v1 east/SetupKey/shop/ci/1 for=8888118ac123ae07]
    revoked: false
    state: ""
    usage_limit: 0
    used_times: 0
