clusterUID: 0e77bd95-d757-4d64-8340-fd5daf41bb55
kubernetes:
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      netbird.io/allowed-addresses: '*.example.internal'
      netbird.io/allowed-member-groups: shop-*, devs
      netbird.io/allowed-source-groups: devs, support, contractors, shop-*
    creationTimestamp: "2026-12-27T09:56:19Z"
    labels:
      kubernetes.io/metadata.name: shop
      vpn: "yes"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/allowed-addresses: {}
            f:netbird.io/allowed-member-groups: {}
            f:netbird.io/allowed-source-groups: {}
          f:labels:
            f:vpn: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    name: shop
    resourceVersion: "239"
    uid: a6f102d8-eca8-49f4-80aa-cc3d3a59c301
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-27T09:56:19Z"
    labels:
      kubernetes.io/metadata.name: vpn
    name: vpn
    resourceVersion: "237"
    uid: 5d495bb9-f166-430a-bcc2-14dd59a4831f
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-27T09:56:19Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:clusterIP: {}
          f:ports:
            k:{"port":5432,"protocol":"TCP"}:
              .: {}
              f:port: {}
          f:selector: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    name: db
    namespace: shop
    resourceVersion: "257"
    uid: 20c8383e-a72c-46f3-9c66-ab4814559ed8
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 5432
      protocol: TCP
      targetPort: 5432
    selector:
      app: db
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      netbird.io/access-from: devs,support
      netbird.io/dns-aliases: graphs
      netbird.io/network-router: vpn/prod
    creationTimestamp: "2026-12-27T09:56:19Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/access-from: {}
            f:netbird.io/dns-aliases: {}
            f:netbird.io/network-router: {}
        f:spec:
          f:ports:
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:targetPort: {}
          f:selector: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    name: grafana
    namespace: shop
    resourceVersion: "262"
    uid: e8155639-55c6-4a9a-968e-32012eea51e7
  spec:
    clusterIP: 10.96.99.222
    clusterIPs:
    - 10.96.99.222
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 3000
    selector:
      app: grafana
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-27T09:56:19Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":443,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
            k:{"port":443,"protocol":"UDP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
          f:selector: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    name: web
    namespace: shop
    resourceVersion: "253"
    uid: 21e48c21-03e1-4214-8bbb-b9bbe998a62d
  spec:
    clusterIP: 10.96.63.41
    clusterIPs:
    - 10.96.63.41
    - fd00:10:96::5a8
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: RequireDualStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 443
    - name: quic
      port: 443
      protocol: UDP
      targetPort: 443
    selector:
      app: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:name: {}
          f:ownership: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: adopted
    namespace: shop
    resourceVersion: "473"
    uid: 713e4ddc-cded-49ad-bac4-1151fbd4a540
  spec:
    deletionPolicy: Delete
    name: shop-admins
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq000005g
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: shop-admins
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:name: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: borrowed
    namespace: shop
    resourceVersion: "475"
    uid: 4534169f-5553-4232-ae35-05082c1a5b1b
  spec:
    deletionPolicy: Delete
    name: devs
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Borrowed group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq000003g
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: devs
    observedGeneration: 1
    ownership: Borrowed
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:name: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: created
    namespace: shop
    resourceVersion: "477"
    uid: 7247a7b6-2684-4ab9-bb08-6e6ee1b87785
  spec:
    deletionPolicy: Delete
    name: shop-backends
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq00000d0
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: shop-backends
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: kept
    namespace: vpn
    resourceVersion: "479"
    uid: 1147b723-b23c-42e9-b9d1-dc41bc3a8de7
  spec:
    deletionPolicy: Orphan
    name: gateways
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq00001g0
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: gateways
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: 42395dc6631c05f2
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c
    resourceVersion: "481"
    uid: cb159b5b-8c6f-46e6-a048-0f6205b3e0a4
  spec:
    deletionPolicy: Delete
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq00001ug
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: 4ce1d4a0ae38996a
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/group
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"bbe1231d-6d08-4b8d-922d-c609041425bf"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupID: {}
          f:issued: {}
          f:lastHandledReconcileAt: {}
          f:name: {}
          f:observedGeneration: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: bbe1231d-6d08-4b8d-922d-c609041425bf
    resourceVersion: "483"
    uid: a50ec4dc-8a87-4d8e-8ee3-362d95660120
  spec:
    deletionPolicy: Delete
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: dc1rupd7nd9hq00001tg
    issued: api
    lastHandledReconcileAt: "1798365384527255095"
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/setupkey
    generation: 2
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:allowExtraDnsLabels: {}
          f:duration: {}
          f:ephemeral: {}
          f:name: {}
          f:renewal: {}
          f:usageLimit: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:autoGroups: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-27T09:56:22Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:expiresAt: {}
          f:groupIDs: {}
          f:groupsChangedAt: {}
          f:issuedFor: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:secretName: {}
          f:setupKeyID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: limited
    namespace: shop
    resourceVersion: "485"
    uid: 91911a5d-d74c-4a62-9eba-f1937b7cfeca
  spec:
    allowExtraDnsLabels: true
    autoGroups:
    - name: shop-backends
    deletionPolicy: Delete
    duration: 438000h
    ephemeral: true
    name: build "runners"
    renewal: Never
    renewalOverlap: 10m
    usageLimit: 5
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: the key is in Secret setup-key-limited
      observedGeneration: 2
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 2
      reason: Reconciled
      status: "True"
      type: Synced
    expiresAt: "2076-12-14T09:56:20Z"
    groupIDs:
    - dc1rupd7nd9hq00000d0
    groupsChangedAt: "2026-12-27T09:56:22Z"
    issuedFor: 314d8e99dedad478
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 2
    secretName: setup-key-limited
    setupKeyID: dc1rupd7nd9hq00000sg
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/setupkey
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:autoGroups: {}
          f:duration: {}
          f:name: {}
          f:renewalOverlap: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:expiresAt: {}
          f:groupIDs: {}
          f:issuedFor: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:previousSetupKeyID: {}
          f:renewsAt: {}
          f:secretName: {}
          f:setupKeyID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: renewed
    namespace: shop
    resourceVersion: "487"
    uid: 229ceb08-7432-4333-98e4-36de80a68816
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - localRef:
        name: created
    deletionPolicy: Delete
    duration: 394200h
    name: renewed
    renewal: Auto
    renewalOverlap: 262800h
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: the key is in Secret setup-key-renewed
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    expiresAt: "2071-12-16T09:56:22Z"
    groupIDs:
    - dc1rupd7nd9hq00000d0
    issuedFor: bdddab4cc03daca3
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    previousSetupKeyID: dc1rupd7nd9hq00001l0
    renewsAt: "2056-12-19T09:56:22Z"
    secretName: setup-key-renewed
    setupKeyID: dc1rupd7nd9hq00002ig
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: ff1f249961470772
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/setupkey
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupIDs: {}
          f:issuedFor: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:secretName: {}
          f:setupKeyID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c
    resourceVersion: "489"
    uid: e2ef1279-287a-4380-984d-ccaa3f5915dd
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - localRef:
        name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    deletionPolicy: Delete
    ephemeral: true
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: the key is in Secret setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - dc1rupd7nd9hq00001ug
    issuedFor: e8458cea38fece5e
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    secretName: setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    setupKeyID: dc1rupd7nd9hq0000230
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: b340a498449d5faa
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/setupkey
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"bbe1231d-6d08-4b8d-922d-c609041425bf"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:groupIDs: {}
          f:issuedFor: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:secretName: {}
          f:setupKeyID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: bbe1231d-6d08-4b8d-922d-c609041425bf
    resourceVersion: "491"
    uid: 6fcf0c66-81e0-4e90-9f95-b078602c4847
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - localRef:
        name: networkrouter-prod
    - localRef:
        name: kept
    deletionPolicy: Delete
    ephemeral: true
    name: networkrouter-prod
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: the key is in Secret setup-key-networkrouter-prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - dc1rupd7nd9hq00001g0
    - dc1rupd7nd9hq00001tg
    issuedFor: c579e0c43e1ae5c3
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    secretName: setup-key-networkrouter-prod
    setupKeyID: dc1rupd7nd9hq0000220
- apiVersion: netbird.io/v1alpha1
  kind: DNSZone
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/dnszone
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:domain: {}
          f:records: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/dnszone": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:ownership: {}
          f:records: {}
          f:zoneID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: borrowed
    namespace: vpn
    resourceVersion: "493"
    uid: 0d5a4559-1da1-46fa-a016-bf0d3e924986
  spec:
    deletionPolicy: Delete
    domain: corp.example.internal
    ownership: Auto
    records:
    - content: 10.0.48.1
      name: printer
      ttl: 300
      type: A
    - content: 10.0.48.2
      name: scanner
      ttl: 300
      type: A
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: Borrowed zone corp.example.internal
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    ownership: Borrowed
    records:
    - borrowed: true
      content: 10.0.48.1
      id: dc1rupd7nd9hq000008g
      name: printer.corp.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000007g
    - content: 10.0.48.2
      id: dc1rupd7nd9hq00000hg
      name: scanner.corp.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000007g
    zoneID: dc1rupd7nd9hq000007g
- apiVersion: netbird.io/v1alpha1
  kind: DNSZone
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/dnszone
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:distributionGroups: {}
          f:domain: {}
          f:records: {}
          f:searchDomain: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/dnszone": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:ownership: {}
          f:records: {}
          f:zoneID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: owned
    namespace: vpn
    resourceVersion: "495"
    uid: 4d750622-585e-4ecf-b9df-dfc76950be50
  spec:
    deletionPolicy: Delete
    distributionGroups:
    - name: All
    domain: prod.example.internal
    ownership: Auto
    records:
    - content: db.example.com
      name: db
      ttl: 300
      type: CNAME
    - content: 10.0.32.10
      name: '*.apps'
      ttl: 60
      type: A
    - content: fd00::10
      name: '@'
      ttl: 300
      type: AAAA
    searchDomain: true
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: Owned zone prod.example.internal
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    ownership: Owned
    records:
    - content: db.example.com
      id: dc1rupd7nd9hq00001m0
      name: db.prod.example.internal
      type: CNAME
      zoneID: dc1rupd7nd9hq000012g
    - content: 10.0.32.10
      id: dc1rupd7nd9hq00001n0
      name: '*.apps.prod.example.internal'
      type: A
      zoneID: dc1rupd7nd9hq000012g
    - content: fd00::10
      id: dc1rupd7nd9hq00001o0
      name: prod.example.internal
      type: AAAA
      zoneID: dc1rupd7nd9hq000012g
    zoneID: dc1rupd7nd9hq000012g
- apiVersion: netbird.io/v1alpha1
  kind: NetworkRouter
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/networkrouter
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:metric: {}
          f:mode: {}
          f:networkName: {}
          f:workloadOverride:
            f:replicas: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkrouter": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:connectedPeers: {}
          f:groupID: {}
          f:lastHandledReconcileAt: {}
          f:mode: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:peers: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:rolledOut: {}
          f:routingPeerID: {}
          f:selector: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    resourceVersion: "497"
    uid: abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c
  spec:
    deletionPolicy: Delete
    masquerade: true
    metric: 100
    mode: Rootless
    networkName: office
    workloadOverride:
      replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:21Z"
      message: 1 of 1 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 1
    groupID: dc1rupd7nd9hq00001ug
    lastHandledReconcileAt: "1798365384527255095"
    mode: Rootless
    networkID: dc1rupd7nd9hq00000eg
    observedGeneration: 1
    peers:
    - connected: true
      id: dc1rupd7nd9hq000024g
      pod: networkrouter-a-router-whose-name-is-too-long-for-a-label-pssnz
    readyReplicas: 1
    replicas: 1
    rolledOut: 77eaefee7c9b1e46
    routingPeerID: dc1rupd7nd9hq0000210
    selector: app.kubernetes.io/instance=a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94,app.kubernetes.io/name=networkrouter
- apiVersion: netbird.io/v1alpha1
  kind: NetworkRouter
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/networkrouter
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:allowedNamespaces: {}
          f:dnsZoneRef:
            f:name: {}
          f:groups: {}
          f:workloadOverride:
            f:labels:
              f:tier: {}
            f:podTemplate:
              f:spec:
                .: {}
                f:containers: {}
            f:replicas: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkrouter": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:connectedPeers: {}
          f:dnsDomain: {}
          f:dnsZoneID: {}
          f:groupID: {}
          f:lastHandledReconcileAt: {}
          f:mode: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:peers: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:rolledOut: {}
          f:routingPeerID: {}
          f:selector: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: prod
    namespace: vpn
    resourceVersion: "499"
    uid: bbe1231d-6d08-4b8d-922d-c609041425bf
  spec:
    allowedNamespaces:
      matchLabels:
        vpn: "yes"
    deletionPolicy: Delete
    dnsZoneRef:
      name: prod.example.internal
    groups:
    - localRef:
        name: kept
    masquerade: true
    metric: 9999
    workloadOverride:
      labels:
        tier: edge
      podTemplate:
        spec:
          containers:
          - name: netbird
            resources:
              limits:
                memory: 512Mi
      replicas: 2
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:21Z"
      message: 2 of 2 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 2
    dnsDomain: prod.example.internal
    dnsZoneID: dc1rupd7nd9hq000012g
    groupID: dc1rupd7nd9hq00001tg
    lastHandledReconcileAt: "1798365384527255095"
    mode: Privileged
    networkID: dc1rupd7nd9hq00000fg
    observedGeneration: 1
    peers:
    - connected: true
      id: dc1rupd7nd9hq0000260
      pod: networkrouter-prod-747775bf55-6ggj5
    - connected: true
      id: dc1rupd7nd9hq000027g
      pod: networkrouter-prod-747775bf55-txgpf
    readyReplicas: 2
    replicas: 2
    rolledOut: 8b53f73319e18bf2
    routingPeerID: dc1rupd7nd9hq0000200
    selector: app.kubernetes.io/instance=prod,app.kubernetes.io/name=networkrouter
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/networkresource
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:name: {}
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:serviceRef: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:24Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:addresses: {}
          f:conditions:
            .: {}
            k:{"type":"Reachable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dnsNames: {}
          f:dnsRecordID: {}
          f:dnsZoneID: {}
          f:lastHandledReconcileAt: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:records: {}
          f:resourceID: {}
          f:resourceIDs: {}
          f:serviceDNSName: {}
          f:serviceName: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:24Z"
    name: db
    namespace: shop
    resourceVersion: "501"
    uid: c06f084b-ff5c-4bbb-9756-0205af72c7f4
  spec:
    deletionPolicy: Delete
    name: Orders database
    networkRouterRef:
      name: prod
      namespace: vpn
    serviceRef:
      name: db
  status:
    addresses:
    - db.shop.svc.cluster.local
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: db.shop.svc.cluster.local is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    dnsNames:
    - db.shop.prod.example.internal
    dnsRecordID: dc1rupd7nd9hq0000160
    dnsZoneID: dc1rupd7nd9hq000012g
    lastHandledReconcileAt: "1798365384527255095"
    networkID: dc1rupd7nd9hq00000fg
    observedGeneration: 1
    records:
    - content: db.shop.svc.cluster.local
      id: dc1rupd7nd9hq0000160
      name: db.shop.prod.example.internal
      type: CNAME
      zoneID: dc1rupd7nd9hq000012g
    resourceID: dc1rupd7nd9hq00000gg
    resourceIDs:
    - dc1rupd7nd9hq00000gg
    serviceDNSName: db.shop.prod.example.internal
    serviceName: db
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      netbird.io/applied: 3904c12835eeb47a
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/networkresource
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      netbird.io/from-service: "true"
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:netbird.io/from-service: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"e8155639-55c6-4a9a-968e-32012eea51e7"}: {}
        f:spec:
          f:access: {}
          f:dnsAliases: {}
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:serviceRef: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:addresses: {}
          f:conditions:
            .: {}
            k:{"type":"Reachable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dnsNames: {}
          f:dnsRecordID: {}
          f:dnsZoneID: {}
          f:lastHandledReconcileAt: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:records: {}
          f:resourceID: {}
          f:resourceIDs: {}
          f:serviceDNSName: {}
          f:serviceName: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: grafana
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: grafana
      uid: e8155639-55c6-4a9a-968e-32012eea51e7
    resourceVersion: "503"
    uid: 4501daa1-ac66-4439-91c2-4d300d9f589c
  spec:
    access:
    - from:
      - name: devs
      - name: support
    deletionPolicy: Delete
    dnsAliases:
    - graphs
    networkRouterRef:
      name: prod
      namespace: vpn
    serviceRef:
      name: grafana
  status:
    addresses:
    - 10.96.99.222
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 10.96.99.222 is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    dnsNames:
    - grafana.shop.prod.example.internal
    - graphs.prod.example.internal
    dnsRecordID: dc1rupd7nd9hq00001qg
    dnsZoneID: dc1rupd7nd9hq000012g
    lastHandledReconcileAt: "1798365384527255095"
    networkID: dc1rupd7nd9hq00000fg
    observedGeneration: 1
    records:
    - content: 10.96.99.222
      id: dc1rupd7nd9hq00001qg
      name: grafana.shop.prod.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000012g
    - content: 10.96.99.222
      id: dc1rupd7nd9hq00001rg
      name: graphs.prod.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000012g
    resourceID: dc1rupd7nd9hq00001pg
    resourceIDs:
    - dc1rupd7nd9hq00001pg
    serviceDNSName: grafana.shop.prod.example.internal
    serviceName: grafana
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/networkresource
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:access: {}
          f:dnsAliases: {}
          f:groups: {}
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:serviceRef: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:addresses: {}
          f:conditions:
            .: {}
            k:{"type":"Reachable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dnsNames: {}
          f:dnsRecordID: {}
          f:dnsZoneID: {}
          f:groupIDs: {}
          f:lastHandledReconcileAt: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:records: {}
          f:resourceID: {}
          f:resourceIDs: {}
          f:serviceDNSName: {}
          f:serviceName: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: web
    namespace: shop
    resourceVersion: "505"
    uid: ad449c27-e655-47e2-9e32-fdd1e28c884f
  spec:
    access:
    - from:
      - name: devs
    - from:
      - name: support
      ports:
      - endPort: 8100
        port: 8000
        protocol: TCP
      - port: 22
        protocol: TCP
      - protocol: ICMP
      postureChecks:
      - name: managed-laptops
    deletionPolicy: Delete
    dnsAliases:
    - wiki
    - shop.corp.example.internal
    - '*.shop.corp.example.internal'
    groups:
    - localRef:
        name: created
    networkRouterRef:
      name: prod
      namespace: vpn
    serviceRef:
      name: web
  status:
    addresses:
    - 10.96.63.41
    - fd00:10:96::5a8
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 10.96.63.41, fd00:10:96::5a8 is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    dnsNames:
    - web.shop.prod.example.internal
    - wiki.prod.example.internal
    - shop.corp.example.internal
    - '*.shop.corp.example.internal'
    dnsRecordID: dc1rupd7nd9hq00001h0
    dnsZoneID: dc1rupd7nd9hq000012g
    groupIDs:
    - dc1rupd7nd9hq00000d0
    lastHandledReconcileAt: "1798365384527255095"
    networkID: dc1rupd7nd9hq00000fg
    observedGeneration: 1
    records:
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00001h0
      name: web.shop.prod.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000012g
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00001i0
      name: web.shop.prod.example.internal
      type: AAAA
      zoneID: dc1rupd7nd9hq000012g
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00001j0
      name: wiki.prod.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000012g
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00001k0
      name: wiki.prod.example.internal
      type: AAAA
      zoneID: dc1rupd7nd9hq000012g
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00000tg
      name: shop.corp.example.internal
      type: A
      zoneID: dc1rupd7nd9hq000007g
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00000ug
      name: shop.corp.example.internal
      type: AAAA
      zoneID: dc1rupd7nd9hq000007g
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00000vg
      name: '*.shop.corp.example.internal'
      type: A
      zoneID: dc1rupd7nd9hq000007g
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq000010g
      name: '*.shop.corp.example.internal'
      type: AAAA
      zoneID: dc1rupd7nd9hq000007g
    resourceID: dc1rupd7nd9hq00000qg
    resourceIDs:
    - dc1rupd7nd9hq00000qg
    - dc1rupd7nd9hq00000rg
    serviceDNSName: web.shop.prod.example.internal
    serviceName: web
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/networkresource
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:access: {}
          f:address: {}
          f:networkRouterRef:
            f:name: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:addresses: {}
          f:conditions:
            .: {}
            k:{"type":"Reachable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:lastHandledReconcileAt: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:resourceID: {}
          f:resourceIDs: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: nodes
    namespace: vpn
    resourceVersion: "507"
    uid: c7ee3ed6-6e54-42c2-b4d0-79a9b7591132
  spec:
    access:
    - from:
      - name: support
      ports:
      - protocol: All
    address: 10.0.16.0/20
    deletionPolicy: Delete
    networkRouterRef:
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
  status:
    addresses:
    - 10.0.16.0/20
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: 10.0.16.0/20 is routed by NetworkRouter vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798365384527255095"
    networkID: dc1rupd7nd9hq00000eg
    observedGeneration: 1
    resourceID: dc1rupd7nd9hq00000lg
    resourceIDs:
    - dc1rupd7nd9hq00000lg
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:expiresAt: {}
          f:rules: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Warning"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:enabledPolicies: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:policyIDs: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: backends
    namespace: shop
    resourceVersion: "509"
    uid: 4fa4b485-a395-4532-a1d6-7eb5c3bde99a
  spec:
    deletionPolicy: Delete
    expiresAt: "2100-01-01T00:00:00Z"
    rules:
    - from:
      - localRef:
          name: borrowed
      - name: contractors
        optional: true
      ports:
      - port: 5432
        protocol: TCP
      - endPort: 6100
        port: 6000
        protocol: UDP
      postureChecks:
      - name: managed-laptops
      to:
      - resourceRef:
          name: db
      - group:
          localRef:
            name: created
    - bidirectional: true
      from:
      - localRef:
          name: adopted
      ports:
      - port: 22
        protocol: TCP
      to:
      - group:
          name: shop-backends
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: NetBird has no group named "contractors" (case matters); it gets access
        once it exists
      observedGeneration: 1
      reason: OptionalGroupMissing
      status: "True"
      type: Warning
    enabledPolicies: 5
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    policyIDs:
    - dc1rupd7nd9hq00000ig
    - dc1rupd7nd9hq00000k0
    - dc1rupd7nd9hq00000mg
    - dc1rupd7nd9hq00000o0
    - dc1rupd7nd9hq00000pg
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:19Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:expiresAt: {}
          f:rules: {}
      manager: gitops
      operation: Apply
      time: "2026-12-27T09:56:19Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:enabledPolicies: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: expired
    namespace: shop
    resourceVersion: "511"
    uid: 2ccf0736-b77e-4d6f-ba3f-bfd151522b93
  spec:
    deletionPolicy: Delete
    expiresAt: "2020-01-01T00:00:00Z"
    rules:
    - from:
      - name: support
      ports:
      - port: 5432
        protocol: TCP
      to:
      - resourceRef:
          name: db
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: expiresAt has passed, and the policies are gone from NetBird
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 0
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: 38b27bf8fe6c17e9
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"4501daa1-ac66-4439-91c2-4d300d9f589c"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:enabledPolicies: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:policyIDs: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: networkresource-grafana
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: grafana
      uid: 4501daa1-ac66-4439-91c2-4d300d9f589c
    resourceVersion: "513"
    uid: 384e23f0-6900-45f8-8b0f-55ab73325c9a
  spec:
    deletionPolicy: Delete
    rules:
    - from:
      - name: devs
        optional: false
      - name: support
        optional: false
      ports:
      - port: 80
        protocol: TCP
      to:
      - resourceRef:
          name: grafana
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    policyIDs:
    - dc1rupd7nd9hq00001sg
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: 546c5ff7cb75ab89
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"ad449c27-e655-47e2-9e32-fdd1e28c884f"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:enabledPolicies: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:policyIDs: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: networkresource-web
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: web
      uid: ad449c27-e655-47e2-9e32-fdd1e28c884f
    resourceVersion: "515"
    uid: 225f7f25-0a74-40d7-a68f-818c84c9bc6a
  spec:
    deletionPolicy: Delete
    rules:
    - from:
      - name: devs
        optional: false
      ports:
      - port: 443
        protocol: TCP
      - port: 443
        protocol: UDP
      to:
      - resourceRef:
          name: web
    - from:
      - name: support
        optional: false
      ports:
      - endPort: 8100
        port: 8000
        protocol: TCP
      - port: 22
        protocol: TCP
      - protocol: ICMP
      postureChecks:
      - name: managed-laptops
      to:
      - resourceRef:
          name: web
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 8
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    policyIDs:
    - dc1rupd7nd9hq000013g
    - dc1rupd7nd9hq0000150
    - dc1rupd7nd9hq0000170
    - dc1rupd7nd9hq0000180
    - dc1rupd7nd9hq0000190
    - dc1rupd7nd9hq00001ag
    - dc1rupd7nd9hq00001c0
    - dc1rupd7nd9hq00001dg
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: f7c3377fcf995dc5
      reconcile.fluxcd.io/requestedAt: "1798365384527255095"
    creationTimestamp: "2026-12-27T09:56:20Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"c7ee3ed6-6e54-42c2-b4d0-79a9b7591132"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-27T09:56:25Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:enabledPolicies: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:policyIDs: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:25Z"
    name: networkresource-nodes
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: nodes
      uid: c7ee3ed6-6e54-42c2-b4d0-79a9b7591132
    resourceVersion: "517"
    uid: 638649ba-0408-4295-acb8-78f31bd8b343
  spec:
    deletionPolicy: Delete
    rules:
    - from:
      - name: support
        optional: false
      ports:
      - protocol: All
      to:
      - resourceRef:
          name: nodes
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798365384527255095"
    observedGeneration: 1
    policyIDs:
    - dc1rupd7nd9hq000011g
- apiVersion: v1
  data:
    setup-key: QTE0MzhCQUUtM0JDRC00MENCLTkxM0ItODc5QTBGRUM4QTk2
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: dc1rupd7nd9hq00000sg
      netbird.io/setup-key-sha256: 688b8562a2a72256dd1310de42a6b7ac192f34443b20db21d23405a9fe0e1b70
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:setup-key: {}
        f:metadata:
          f:annotations:
            .: {}
            f:netbird.io/setup-key-id: {}
            f:netbird.io/setup-key-sha256: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"91911a5d-d74c-4a62-9eba-f1937b7cfeca"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    name: setup-key-limited
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: limited
      uid: 91911a5d-d74c-4a62-9eba-f1937b7cfeca
    resourceVersion: "308"
    uid: a56a2e9c-1687-4f60-ac1d-c51b076a5e51
  type: Opaque
- apiVersion: v1
  data:
    setup-key: NUQxRUJGMDktQzAzQi00N0M0LTg5NEItQzJCMUQ4MEM3Njg1
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: dc1rupd7nd9hq00002ig
      netbird.io/setup-key-sha256: 9e2c9d15c4150a388dae84c8b461ad7276a3175af21d5bda89788785ed5b903a
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:setup-key: {}
        f:metadata:
          f:annotations:
            .: {}
            f:netbird.io/setup-key-id: {}
            f:netbird.io/setup-key-sha256: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"229ceb08-7432-4333-98e4-36de80a68816"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:22Z"
    name: setup-key-renewed
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: renewed
      uid: 229ceb08-7432-4333-98e4-36de80a68816
    resourceVersion: "467"
    uid: 6860e083-05d0-4a9e-b139-5026561ec561
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: fdc48ac0dbf9686d
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:ca.crt: {}
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c
    resourceVersion: "377"
    uid: 6d8a6b77-b655-42c3-afab-bfa8e6f5562b
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: f8159ebcdb16aa39
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:ca.crt: {}
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"bbe1231d-6d08-4b8d-922d-c609041425bf"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    name: networkrouter-prod-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: bbe1231d-6d08-4b8d-922d-c609041425bf
    resourceVersion: "375"
    uid: 4d46ad24-56b9-43b5-af57-ebc612628ffe
  type: Opaque
- apiVersion: v1
  data:
    setup-key: NEYyRjQ1REYtNjUzOS00MENGLTgxN0YtODhFOTEzNzg1MTA4
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: dc1rupd7nd9hq0000230
      netbird.io/setup-key-sha256: 538b7b78e5f5aedc20d2b82c23330f8f17a6959be4e76562534feabf7f62dc53
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:setup-key: {}
        f:metadata:
          f:annotations:
            .: {}
            f:netbird.io/setup-key-id: {}
            f:netbird.io/setup-key-sha256: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"e2ef1279-287a-4380-984d-ccaa3f5915dd"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    name: setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: e2ef1279-287a-4380-984d-ccaa3f5915dd
    resourceVersion: "368"
    uid: 53d38c8c-585a-4072-9063-ada73d999adc
  type: Opaque
- apiVersion: v1
  data:
    setup-key: M0E5QzNBRjctMEU0My00RjBCLTk4MkYtOTU4QjNCMDA0QTI3
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: dc1rupd7nd9hq0000220
      netbird.io/setup-key-sha256: 5ed86b7876242d86ba30dc7e38d50dc12b36042d94c3be24bd321b9ab999c288
    creationTimestamp: "2026-12-27T09:56:20Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:setup-key: {}
        f:metadata:
          f:annotations:
            .: {}
            f:netbird.io/setup-key-id: {}
            f:netbird.io/setup-key-sha256: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"6fcf0c66-81e0-4e90-9f95-b078602c4847"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-27T09:56:20Z"
    name: setup-key-networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkrouter-prod
      uid: 6fcf0c66-81e0-4e90-9f95-b078602c4847
    resourceVersion: "365"
    uid: 5c0a5926-1039-4d2f-ab4c-bb5637d97c5d
  type: Opaque
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      netbird.io/applied: 77eaefee7c9b1e46
    creationTimestamp: "2026-12-27T09:56:20Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
      app.kubernetes.io/name: networkrouter
      team: platform
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/name: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:netbird.io/ca-hash: {}
                f:netbird.io/groups-hash: {}
              f:labels:
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
                f:team: {}
            f:spec:
              f:affinity:
                f:podAntiAffinity:
                  f:preferredDuringSchedulingIgnoredDuringExecution: {}
              f:automountServiceAccountToken: {}
              f:containers:
                k:{"name":"netbird"}:
                  .: {}
                  f:env:
                    k:{"name":"HOME"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DAEMON_ADDR"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_CLIENT_ROUTES"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_DNS"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_PROFILES"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_SSH_CONFIG"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_ENABLE_NETSTACK_LOCAL_FORWARDING"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_FORCE_USERSPACE_FIREWALL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_LOG_FILE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_LOG_LEVEL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_MANAGEMENT_URL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_NETSTACK_SKIP_PROXY"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_SETUP_KEY"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                    k:{"name":"NB_USE_NETSTACK_MODE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"SSL_CERT_FILE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"USER"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:exec:
                        f:command: {}
                  f:livenessProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:readinessProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                    f:runAsGroup: {}
                    f:runAsNonRoot: {}
                    f:runAsUser: {}
                    f:seccompProfile:
                      f:type: {}
                  f:startupProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/etc/netbird-ca"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
                    k:{"mountPath":"/var/lib/netbird"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:enableServiceLinks: {}
              f:serviceAccountName: {}
              f:topologySpreadConstraints:
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:matchLabelKeys: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
                k:{"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:matchLabelKeys: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
              f:volumes:
                k:{"name":"netbird-ca"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
                k:{"name":"netbird-lib"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:20Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: abd8a4b7-00b5-4ad2-90a5-7b1d7e911f8c
    resourceVersion: "433"
    uid: 679de20d-8b18-4f93-bd09-0ad6448364f9
  spec:
    minReadySeconds: 15
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
        app.kubernetes.io/name: networkrouter
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: 6081cf8c9794257b
        labels:
          app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
          app.kubernetes.io/name: networkrouter
          team: platform
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
                    app.kubernetes.io/name: networkrouter
                topologyKey: kubernetes.io/hostname
              weight: 100
        automountServiceAccountToken: false
        containers:
        - env:
          - name: NB_SETUP_KEY
            valueFrom:
              secretKeyRef:
                key: setup-key
                name: setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
          - name: NB_MANAGEMENT_URL
            value: http://127.0.0.1:34735
          - name: NB_LOG_LEVEL
            value: info
          - name: NB_LOG_FILE
            value: console
          - name: NB_DAEMON_ADDR
            value: unix:///var/lib/netbird/netbird.sock
          - name: NB_DISABLE_DNS
            value: "true"
          - name: NB_DISABLE_CLIENT_ROUTES
            value: "true"
          - name: NB_DISABLE_SSH_CONFIG
            value: "true"
          - name: NB_DISABLE_PROFILES
            value: "true"
          - name: NB_USE_NETSTACK_MODE
            value: "true"
          - name: NB_FORCE_USERSPACE_FIREWALL
            value: "true"
          - name: NB_NETSTACK_SKIP_PROXY
            value: "true"
          - name: NB_ENABLE_NETSTACK_LOCAL_FORWARDING
            value: "false"
          - name: USER
            value: netbird
          - name: HOME
            value: /var/lib/netbird
          - name: SSL_CERT_FILE
            value: /etc/netbird-ca/ca.crt
          image: ghcr.io/netbirdio/netbird:0.77.1
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              exec:
                command:
                - netbird
                - deregister
          livenessProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - ready
            failureThreshold: 3
            periodSeconds: 20
            successThreshold: 1
            timeoutSeconds: 10
          name: netbird
          readinessProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - ready
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          startupProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - startup
            failureThreshold: 36
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 10
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /var/lib/netbird
            name: netbird-lib
          - mountPath: /etc/netbird-ca
            name: netbird-ca
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
              app.kubernetes.io/name: networkrouter
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94
              app.kubernetes.io/name: networkrouter
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - emptyDir: {}
          name: netbird-lib
        - name: netbird-ca
          secret:
            defaultMode: 420
            secretName: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest-ca
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      lastUpdateTime: "2026-12-27T09:56:20Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      lastUpdateTime: "2026-12-27T09:56:20Z"
      message: ReplicaSet "networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest-6777d469f4"
        has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      netbird.io/applied: 8b53f73319e18bf2
    creationTimestamp: "2026-12-27T09:56:20Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: prod
      app.kubernetes.io/name: networkrouter
      team: platform
      tier: edge
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/name: {}
            f:team: {}
            f:tier: {}
          f:ownerReferences:
            k:{"uid":"bbe1231d-6d08-4b8d-922d-c609041425bf"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:netbird.io/ca-hash: {}
                f:netbird.io/groups-hash: {}
              f:labels:
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
                f:team: {}
            f:spec:
              f:affinity:
                f:podAntiAffinity:
                  f:preferredDuringSchedulingIgnoredDuringExecution: {}
              f:automountServiceAccountToken: {}
              f:containers:
                k:{"name":"netbird"}:
                  .: {}
                  f:env:
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DAEMON_ADDR"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_CLIENT_ROUTES"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_DNS"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_PROFILES"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_SSH_CONFIG"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_LOG_FILE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_LOG_LEVEL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_MANAGEMENT_URL"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_SETUP_KEY"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                    k:{"name":"SSL_CERT_FILE"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:exec:
                        f:command: {}
                  f:livenessProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:readinessProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    f:limits:
                      f:memory: {}
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    f:privileged: {}
                    f:readOnlyRootFilesystem: {}
                  f:startupProbe:
                    f:exec:
                      f:command: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/etc/netbird-ca"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
                    k:{"mountPath":"/var/lib/netbird"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:enableServiceLinks: {}
              f:serviceAccountName: {}
              f:topologySpreadConstraints:
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:matchLabelKeys: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
                k:{"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:matchLabelKeys: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
              f:volumes:
                k:{"name":"netbird-ca"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
                k:{"name":"netbird-lib"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:20Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: bbe1231d-6d08-4b8d-922d-c609041425bf
    resourceVersion: "442"
    uid: ea9276bc-ad78-41d0-b80d-e69b6abc6570
  spec:
    minReadySeconds: 15
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkrouter
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: 35999e1eb21a0242
        labels:
          app.kubernetes.io/instance: prod
          app.kubernetes.io/name: networkrouter
          team: platform
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/instance: prod
                    app.kubernetes.io/name: networkrouter
                topologyKey: kubernetes.io/hostname
              weight: 100
        automountServiceAccountToken: false
        containers:
        - env:
          - name: NB_SETUP_KEY
            valueFrom:
              secretKeyRef:
                key: setup-key
                name: setup-key-networkrouter-prod
          - name: NB_MANAGEMENT_URL
            value: http://127.0.0.1:34735
          - name: NB_LOG_LEVEL
            value: info
          - name: NB_LOG_FILE
            value: console
          - name: NB_DAEMON_ADDR
            value: unix:///var/lib/netbird/netbird.sock
          - name: NB_DISABLE_DNS
            value: "true"
          - name: NB_DISABLE_CLIENT_ROUTES
            value: "true"
          - name: NB_DISABLE_SSH_CONFIG
            value: "true"
          - name: NB_DISABLE_PROFILES
            value: "true"
          - name: SSL_CERT_FILE
            value: /etc/netbird-ca/ca.crt
          - name: GOMEMLIMIT
            value: 409MiB
          image: ghcr.io/netbirdio/netbird:0.77.1
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              exec:
                command:
                - netbird
                - deregister
          livenessProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - ready
            failureThreshold: 3
            periodSeconds: 20
            successThreshold: 1
            timeoutSeconds: 10
          name: netbird
          readinessProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - ready
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
          startupProbe:
            exec:
              command:
              - netbird
              - status
              - --check
              - startup
            failureThreshold: 36
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 10
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /var/lib/netbird
            name: netbird-lib
          - mountPath: /etc/netbird-ca
            name: netbird-ca
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: prod
              app.kubernetes.io/name: networkrouter
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: prod
              app.kubernetes.io/name: networkrouter
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - emptyDir: {}
          name: netbird-lib
        - name: netbird-ca
          secret:
            defaultMode: 420
            secretName: networkrouter-prod-ca
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      lastUpdateTime: "2026-12-27T09:56:20Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      lastUpdateTime: "2026-12-27T09:56:20Z"
      message: ReplicaSet "networkrouter-prod-747775bf55" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      netbird.io/applied: 40b39e9b63436ecf
    creationTimestamp: "2026-12-27T09:56:20Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: prod
      app.kubernetes.io/name: networkrouter
      team: platform
      tier: edge
    managedFields:
    - apiVersion: policy/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/name: {}
            f:team: {}
            f:tier: {}
          f:ownerReferences:
            k:{"uid":"bbe1231d-6d08-4b8d-922d-c609041425bf"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
          f:unhealthyPodEvictionPolicy: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-27T09:56:20Z"
    - apiVersion: policy/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"DisruptionAllowed"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:currentHealthy: {}
          f:desiredHealthy: {}
          f:disruptionsAllowed: {}
          f:expectedPods: {}
          f:observedGeneration: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-27T09:56:20Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: bbe1231d-6d08-4b8d-922d-c609041425bf
    resourceVersion: "431"
    uid: 46503518-a712-4dec-86ee-35b01e668792
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkrouter
    unhealthyPodEvictionPolicy: AlwaysAllow
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T09:56:20Z"
      message: ""
      observedGeneration: 1
      reason: SufficientPods
      status: "True"
      type: DisruptionAllowed
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 1
    expectedPods: 2
    observedGeneration: 1
managementURL: http://127.0.0.1:34735
netbird:
  Groups:
  - id: dc1rupd7nd9hq0000010
    issued: api
    name: All
    peers: []
  - id: dc1rupd7nd9hq000003g
    issued: api
    name: devs
    peers: []
  - id: dc1rupd7nd9hq000004g
    issued: api
    name: support
    peers: []
  - id: dc1rupd7nd9hq000005g
    issued: api
    name: shop-admins
    peers: []
  - id: dc1rupd7nd9hq00000d0
    issued: api
    name: shop-backends
    peers: []
    resources:
    - id: dc1rupd7nd9hq00000qg
      type: host
    - id: dc1rupd7nd9hq00000rg
      type: host
  - id: dc1rupd7nd9hq00001g0
    issued: api
    name: gateways
    peers: []
  - id: dc1rupd7nd9hq00001tg
    issued: api
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    peers: []
  - id: dc1rupd7nd9hq00001ug
    issued: api
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    peers: []
  Networks:
  - description: '[netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/network
      installation=b8aaf454057ddb0b]'
    id: dc1rupd7nd9hq00000eg
    name: office
    policies:
    - dc1rupd7nd9hq000011g
    resources:
    - dc1rupd7nd9hq00000lg
    routers:
    - dc1rupd7nd9hq0000210
    routing_peers_count: 1
  - description: '[netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/network installation=b8aaf454057ddb0b]'
    id: dc1rupd7nd9hq00000fg
    name: prod
    policies:
    - dc1rupd7nd9hq00000ig
    - dc1rupd7nd9hq00000k0
    - dc1rupd7nd9hq00000mg
    - dc1rupd7nd9hq00000o0
    - dc1rupd7nd9hq00000pg
    - dc1rupd7nd9hq000013g
    - dc1rupd7nd9hq0000150
    - dc1rupd7nd9hq0000170
    - dc1rupd7nd9hq0000180
    - dc1rupd7nd9hq0000190
    - dc1rupd7nd9hq00001ag
    - dc1rupd7nd9hq00001c0
    - dc1rupd7nd9hq00001dg
    - dc1rupd7nd9hq00001sg
    resources:
    - dc1rupd7nd9hq00000gg
    - dc1rupd7nd9hq00000qg
    - dc1rupd7nd9hq00000rg
    - dc1rupd7nd9hq00001pg
    routers:
    - dc1rupd7nd9hq0000200
    routing_peers_count: 2
  Peers: null
  Policies:
  - description: This is a default rule that allows connections between all the resources
    enabled: true
    id: dc1rupd7nd9hq000001g
    name: Default
    rules:
    - action: accept
      bidirectional: true
      description: This is a default rule that allows connections between all the
        resources
      destinations:
      - dc1rupd7nd9hq0000010
      enabled: true
      name: Default
      protocol: all
      sources:
      - dc1rupd7nd9hq0000010
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-tcp-e8dd965f630ae90e]'
    enabled: true
    id: dc1rupd7nd9hq00000ig
    name: 'prod-eu/shop/backends: groups tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - dc1rupd7nd9hq00000d0
      enabled: true
      name: 'prod-eu/shop/backends: groups tcp'
      ports:
      - "5432"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000003g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-udp-9dfd1083df50e365]'
    enabled: true
    id: dc1rupd7nd9hq00000k0
    name: 'prod-eu/shop/backends: groups udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - dc1rupd7nd9hq00000d0
      enabled: true
      name: 'prod-eu/shop/backends: groups udp'
      port_ranges:
      - end: 6100
        start: 6000
      protocol: udp
      sources:
      - dc1rupd7nd9hq000003g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/d76d115cc8adcf31-tcp-16dfc4c640ab196b]'
    enabled: true
    id: dc1rupd7nd9hq00000mg
    name: 'prod-eu/shop/backends: db (domain) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000gg
        type: domain
      enabled: true
      name: 'prod-eu/shop/backends: db (domain) tcp'
      ports:
      - "5432"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000003g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/d76d115cc8adcf31-udp-fbc91f14d332bb3c]'
    enabled: true
    id: dc1rupd7nd9hq00000o0
    name: 'prod-eu/shop/backends: db (domain) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000gg
        type: domain
      enabled: true
      name: 'prod-eu/shop/backends: db (domain) udp'
      port_ranges:
      - end: 6100
        start: 6000
      protocol: udp
      sources:
      - dc1rupd7nd9hq000003g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-tcp-e70c2bc733e0ccba]'
    enabled: true
    id: dc1rupd7nd9hq00000pg
    name: 'prod-eu/shop/backends: groups tcp'
    rules:
    - action: accept
      bidirectional: true
      description: ""
      destinations:
      - dc1rupd7nd9hq00000d0
      enabled: true
      name: 'prod-eu/shop/backends: groups tcp'
      ports:
      - "22"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000005g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/vpn/networkresource-nodes/2b6e01c0b6561ed7-all-ec79ac3d01205319]'
    enabled: true
    id: dc1rupd7nd9hq000011g
    name: 'prod-eu/vpn/networkresource-nodes: nodes (ipv4) all'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000lg
        type: subnet
      enabled: true
      name: 'prod-eu/vpn/networkresource-nodes: nodes (ipv4) all'
      protocol: all
      sources:
      - dc1rupd7nd9hq000004g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: dc1rupd7nd9hq000013g
    name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000qg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
      ports:
      - "443"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000003g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-udp-9ba1f2f74f528fb7]'
    enabled: true
    id: dc1rupd7nd9hq0000150
    name: 'prod-eu/shop/networkresource-web: web (ipv4) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000qg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) udp'
      ports:
      - "443"
      protocol: udp
      sources:
      - dc1rupd7nd9hq000003g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: dc1rupd7nd9hq0000170
    name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000rg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
      ports:
      - "443"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000003g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-udp-9ba1f2f74f528fb7]'
    enabled: true
    id: dc1rupd7nd9hq0000180
    name: 'prod-eu/shop/networkresource-web: web (ipv6) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000rg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) udp'
      ports:
      - "443"
      protocol: udp
      sources:
      - dc1rupd7nd9hq000003g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-tcp-f018325d684f5162]'
    enabled: true
    id: dc1rupd7nd9hq0000190
    name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000qg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
      port_ranges:
      - end: 22
        start: 22
      - end: 8100
        start: 8000
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000004g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-icmp-327e39cf3e1e6d3c]'
    enabled: true
    id: dc1rupd7nd9hq00001ag
    name: 'prod-eu/shop/networkresource-web: web (ipv4) icmp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000qg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) icmp'
      protocol: icmp
      sources:
      - dc1rupd7nd9hq000004g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-tcp-f018325d684f5162]'
    enabled: true
    id: dc1rupd7nd9hq00001c0
    name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000rg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
      port_ranges:
      - end: 22
        start: 22
      - end: 8100
        start: 8000
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000004g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-icmp-327e39cf3e1e6d3c]'
    enabled: true
    id: dc1rupd7nd9hq00001dg
    name: 'prod-eu/shop/networkresource-web: web (ipv6) icmp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00000rg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) icmp'
      protocol: icmp
      sources:
      - dc1rupd7nd9hq000004g
    source_posture_checks:
    - dc1rupd7nd9hq000006g
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-grafana/bf408a29741d6796-tcp-eb3d79749f734625]'
    enabled: true
    id: dc1rupd7nd9hq00001sg
    name: 'prod-eu/shop/networkresource-grafana: grafana (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: dc1rupd7nd9hq00001pg
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-grafana: grafana (ipv4) tcp'
      ports:
      - "80"
      protocol: tcp
      sources:
      - dc1rupd7nd9hq000003g
      - dc1rupd7nd9hq000004g
  PostureChecks:
  - checks:
      nb_version_check:
        min_version: 0.60.0
    description: ""
    id: dc1rupd7nd9hq000006g
    name: managed-laptops
  Resources:
  - address: db.shop.svc.cluster.local
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/db/domain dns=db.shop~prod.example.internal]'
    enabled: true
    groups: []
    id: dc1rupd7nd9hq00000gg
    name: Orders database
    type: domain
  - address: 10.0.16.0/20
    description: '[netbird-operator/v1 prod-eu/NetworkResource/vpn/nodes/ipv4]'
    enabled: true
    groups: []
    id: dc1rupd7nd9hq00000lg
    name: prod-eu/vpn/nodes
    type: subnet
  - address: 10.96.63.41/32
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/web/ipv4 dns=*.shop~corp.example.internal,shop~corp.example.internal,web.shop~prod.example.internal,wiki~prod.example.internal]'
    enabled: true
    groups:
    - dc1rupd7nd9hq00000d0
    id: dc1rupd7nd9hq00000qg
    name: prod-eu/shop/web
    type: host
  - address: fd00:10:96::5a8/128
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/web/ipv6 dns=*.shop~corp.example.internal,shop~corp.example.internal,web.shop~prod.example.internal,wiki~prod.example.internal]'
    enabled: true
    groups:
    - dc1rupd7nd9hq00000d0
    id: dc1rupd7nd9hq00000rg
    name: prod-eu/shop/web (ipv6)
    type: host
  - address: 10.96.99.222/32
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/grafana/ipv4 dns=grafana.shop~prod.example.internal,graphs~prod.example.internal]'
    enabled: true
    groups: []
    id: dc1rupd7nd9hq00001pg
    name: prod-eu/shop/grafana
    type: host
  Routers:
  - enabled: true
    id: dc1rupd7nd9hq0000200
    masquerade: true
    metric: 9999
    peer_groups:
    - dc1rupd7nd9hq00001tg
  - enabled: true
    id: dc1rupd7nd9hq0000210
    masquerade: true
    metric: 100
    peer_groups:
    - dc1rupd7nd9hq00001ug
  SetupKeys:
  - allow_extra_dns_labels: true
    auto_groups:
    - dc1rupd7nd9hq00000d0
    ephemeral: true
    expires: "2076-12-14T09:56:20.186228761Z"
    id: dc1rupd7nd9hq00000sg
    key: A1438****
    name: build "runners" [netbird-operator/v1 prod-eu/SetupKey/shop/limited/1 for=314d8e99dedad478
      at=1798365380]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 5
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - dc1rupd7nd9hq00000d0
    ephemeral: false
    expires: "2071-12-16T09:56:20.300369436Z"
    id: dc1rupd7nd9hq00001l0
    key: 8EA40****
    name: renewed [netbird-operator/v1 prod-eu/SetupKey/shop/renewed/1 for=bdddab4cc03daca3
      at=820058181]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - dc1rupd7nd9hq00001g0
    - dc1rupd7nd9hq00001tg
    ephemeral: true
    id: dc1rupd7nd9hq0000220
    key: 3A9C3****
    name: networkrouter-prod [netbird-operator/v1 prod-eu/SetupKey/vpn/networkrouter-prod/1
      for=c579e0c43e1ae5c3]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    used_times: 2
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - dc1rupd7nd9hq00001ug
    ephemeral: true
    id: dc1rupd7nd9hq0000230
    key: 4F2F4****
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      [netbird-operator/v1 prod-eu/SetupKey/vpn/networkrouter-a-router-whose-name-is-too-long-for-a-lab~16d3eb0ce6475c1cd4f4409c/1
      for=e8458cea38fece5e]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    used_times: 1
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - dc1rupd7nd9hq00000d0
    ephemeral: false
    expires: "2071-12-16T09:56:22.190522387Z"
    id: dc1rupd7nd9hq00002ig
    key: 5D1EB****
    name: renewed [netbird-operator/v1 prod-eu/SetupKey/shop/renewed/2 for=bdddab4cc03daca3
      at=1798365382 renews=dc1rupd7nd9hq00001l0]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    valid: true
  Zones:
  - distribution_groups:
    - dc1rupd7nd9hq000003g
    domain: corp.example.internal
    enable_search_domain: false
    enabled: true
    id: dc1rupd7nd9hq000007g
    name: Office
    records:
    - content: 10.0.48.1
      id: dc1rupd7nd9hq000008g
      name: printer.corp.example.internal
      ttl: 300
      type: A
    - content: 10.0.48.2
      id: dc1rupd7nd9hq00000hg
      name: scanner.corp.example.internal
      ttl: 300
      type: A
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00000tg
      name: shop.corp.example.internal
      ttl: 300
      type: A
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00000ug
      name: shop.corp.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00000vg
      name: '*.shop.corp.example.internal'
      ttl: 300
      type: A
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq000010g
      name: '*.shop.corp.example.internal'
      ttl: 300
      type: AAAA
  - distribution_groups:
    - dc1rupd7nd9hq0000010
    domain: prod.example.internal
    enable_search_domain: true
    enabled: true
    id: dc1rupd7nd9hq000012g
    name: prod.example.internal [netbird-operator/v1 prod-eu/DNSZone/vpn/owned/zone]
    records:
    - content: db.shop.svc.cluster.local
      id: dc1rupd7nd9hq0000160
      name: db.shop.prod.example.internal
      ttl: 300
      type: CNAME
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00001h0
      name: web.shop.prod.example.internal
      ttl: 300
      type: A
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00001i0
      name: web.shop.prod.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.63.41
      id: dc1rupd7nd9hq00001j0
      name: wiki.prod.example.internal
      ttl: 300
      type: A
    - content: fd00:10:96::5a8
      id: dc1rupd7nd9hq00001k0
      name: wiki.prod.example.internal
      ttl: 300
      type: AAAA
    - content: db.example.com
      id: dc1rupd7nd9hq00001m0
      name: db.prod.example.internal
      ttl: 300
      type: CNAME
    - content: 10.0.32.10
      id: dc1rupd7nd9hq00001n0
      name: '*.apps.prod.example.internal'
      ttl: 60
      type: A
    - content: fd00::10
      id: dc1rupd7nd9hq00001o0
      name: prod.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.99.222
      id: dc1rupd7nd9hq00001qg
      name: grafana.shop.prod.example.internal
      ttl: 300
      type: A
    - content: 10.96.99.222
      id: dc1rupd7nd9hq00001rg
      name: graphs.prod.example.internal
      ttl: 300
      type: A
netbirdAfterDeletion:
  Groups:
  - id: dc1rupd7nd9hq0000010
    issued: api
    name: All
    peers: []
  - id: dc1rupd7nd9hq000003g
    issued: api
    name: devs
    peers: []
  - id: dc1rupd7nd9hq000004g
    issued: api
    name: support
    peers: []
  - id: dc1rupd7nd9hq00001g0
    issued: api
    name: gateways
    peers: []
  Networks: []
  Peers: null
  Policies:
  - description: This is a default rule that allows connections between all the resources
    enabled: true
    id: dc1rupd7nd9hq000001g
    name: Default
    rules:
    - action: accept
      bidirectional: true
      description: This is a default rule that allows connections between all the
        resources
      destinations:
      - dc1rupd7nd9hq0000010
      enabled: true
      name: Default
      protocol: all
      sources:
      - dc1rupd7nd9hq0000010
  PostureChecks:
  - checks:
      nb_version_check:
        min_version: 0.60.0
    description: ""
    id: dc1rupd7nd9hq000006g
    name: managed-laptops
  Resources: []
  Routers: []
  SetupKeys: []
  Zones:
  - distribution_groups:
    - dc1rupd7nd9hq000003g
    domain: corp.example.internal
    enable_search_domain: false
    enabled: true
    id: dc1rupd7nd9hq000007g
    name: Office
    records:
    - content: 10.0.48.1
      id: dc1rupd7nd9hq000008g
      name: printer.corp.example.internal
      ttl: 300
      type: A
