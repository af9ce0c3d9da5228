clusterUID: bcf7cf78-0306-4b36-bad7-c5f2cff3bcc0
egressRules:
- '[{"egress":"blog/mail","host":"100.64.0.25","ports":[{"name":"smtp","port":25,"protocol":"TCP","localPort":24639}]},{"egress":"shop/ledger","host":"ledger.netbird.cloud","ports":[{"name":"sql","port":5432,"protocol":"TCP","localPort":25912},{"name":"syslog","port":514,"protocol":"UDP","localPort":22970}]}]'
kubernetes:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      kubernetes.io/metadata.name: blog
    name: blog
    resourceVersion: "316"
    uid: 0dd69069-9b93-4b1b-a437-740c65517d94
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      netbird.io/allowed-addresses: '*.example.internal, *.netbird.cloud'
      netbird.io/allowed-member-groups: shop-*, devs
      netbird.io/allowed-source-groups: devs, support, contractors, shop-*
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    name: shop
    resourceVersion: "278"
    uid: 47118ef7-a640-4fd9-90f8-e07675efbcf0
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      kubernetes.io/metadata.name: vpn
    name: vpn
    resourceVersion: "276"
    uid: d31dca67-4a18-4984-8a1b-e0f53cf94559
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      netbird.io/applied: 3d411acbf95d5d1c
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"2af49c4a-e887-4c86-acff-7a24abc43883"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":25,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
          f:type: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: mail
    namespace: blog
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkEgress
      name: mail
      uid: 2af49c4a-e887-4c86-acff-7a24abc43883
    resourceVersion: "361"
    uid: 1b2c3a22-ccf8-4489-9d3e-bcb095065b62
  spec:
    clusterIP: 10.96.7.94
    clusterIPs:
    - 10.96.7.94
    - fd00:10:96::d30a
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: PreferDualStack
    ports:
    - name: smtp
      port: 25
      protocol: TCP
      targetPort: 25
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:ports:
            k:{"port":6379,"protocol":"TCP"}:
              .: {}
              f:port: {}
          f:selector: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: cache
    namespace: shop
    resourceVersion: "307"
    uid: 94288bd7-d8b6-4983-8b98-b12e35ff9e99
  spec:
    clusterIP: 10.96.60.101
    clusterIPs:
    - 10.96.60.101
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 6379
      protocol: TCP
      targetPort: 6379
    selector:
      app: cache
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    name: db
    namespace: shop
    resourceVersion: "296"
    uid: 5e59c667-1b8a-469c-b803-b7a58c18a7e8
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
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    name: grafana
    namespace: shop
    resourceVersion: "301"
    uid: 0339f945-b78b-4fe8-8e53-37b082e2880c
  spec:
    clusterIP: 10.96.120.107
    clusterIPs:
    - 10.96.120.107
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
    annotations:
      netbird.io/applied: 93c51594a2065ce6
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"a8d414c3-6c5f-49ec-8fb7-e3774ee15095"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":514,"protocol":"UDP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
            k:{"port":5432,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
          f:type: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: ledger
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkEgress
      name: ledger
      uid: a8d414c3-6c5f-49ec-8fb7-e3774ee15095
    resourceVersion: "383"
    uid: 16ade34c-2c70-4bca-99b2-f1e9dab53bf3
  spec:
    clusterIP: 10.96.173.98
    clusterIPs:
    - 10.96.173.98
    - fd00:10:96::1152
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: PreferDualStack
    ports:
    - name: sql
      port: 5432
      protocol: TCP
      targetPort: 5432
    - name: syslog
      port: 514
      protocol: UDP
      targetPort: 514
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      netbird.io/applied: ef3ce17167d04245
    creationTimestamp: "2026-12-31T07:35:43Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"9800bc18-3baa-4cc9-905f-7493305fd365"}: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:ipFamilies: {}
          f:ipFamilyPolicy: {}
          f:loadBalancerClass: {}
          f:ports:
            k:{"port":6379,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:publishNotReadyAddresses: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:43Z"
    name: networkresource-cache
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: cache
      uid: 9800bc18-3baa-4cc9-905f-7493305fd365
    resourceVersion: "529"
    uid: 3a2ed53c-0c08-45eb-8ed6-7a52f39d64bd
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.204.235
    clusterIPs:
    - 10.96.204.235
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    loadBalancerClass: netbird.io/router
    ports:
    - port: 6379
      protocol: TCP
      targetPort: 6379
    selector:
      app: cache
    sessionAffinity: None
    type: LoadBalancer
  status:
    loadBalancer:
      ingress:
      - ip: 10.250.0.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    name: web
    namespace: shop
    resourceVersion: "292"
    uid: 71b468a5-f131-4305-a239-83ac23ce9840
  spec:
    clusterIP: 10.96.84.215
    clusterIPs:
    - 10.96.84.215
    - fd00:10:96::1afb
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
- apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
    generation: 1
    managedFields:
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:controllerName: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"Accepted"}:
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:42Z"
    name: netbird-public
    resourceVersion: "344"
    uid: 3a4b43d6-a700-492b-922f-c57c001258cd
  spec:
    controllerName: gateway.netbird.io/controller
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Accepted
      status: "True"
      type: Accepted
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata:
    creationTimestamp: "2026-12-31T07:35:42Z"
    generation: 1
    managedFields:
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:gatewayClassName: {}
          f:listeners:
            k:{"name":"prod"}:
              .: {}
              f:allowedRoutes:
                f:namespaces:
                  f:from: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"Accepted"}:
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
            k:{"type":"Programmed"}:
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
          f:listeners:
            .: {}
            k:{"name":"prod"}:
              .: {}
              f:attachedRoutes: {}
              f:conditions:
                .: {}
                k:{"type":"Accepted"}:
                  .: {}
                  f:lastTransitionTime: {}
                  f:message: {}
                  f:observedGeneration: {}
                  f:reason: {}
                  f:status: {}
                  f:type: {}
                k:{"type":"Programmed"}:
                  .: {}
                  f:lastTransitionTime: {}
                  f:message: {}
                  f:observedGeneration: {}
                  f:reason: {}
                  f:status: {}
                  f:type: {}
                k:{"type":"ResolvedRefs"}:
                  .: {}
                  f:lastTransitionTime: {}
                  f:message: {}
                  f:observedGeneration: {}
                  f:reason: {}
                  f:status: {}
                  f:type: {}
              f:name: {}
              f:supportedKinds: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:45Z"
    name: internet
    namespace: vpn
    resourceVersion: "708"
    uid: 2a264052-cd7a-4a54-9100-403de2ebfa97
  spec:
    gatewayClassName: netbird-public
    listeners:
    - allowedRoutes:
        namespaces:
          from: All
      name: prod
      port: 1
      protocol: gateway.netbird.io/NetworkRouter
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Accepted
      status: "True"
      type: Accepted
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: ""
      observedGeneration: 1
      reason: Programmed
      status: "True"
      type: Programmed
    listeners:
    - attachedRoutes: 1
      conditions:
      - lastTransitionTime: "2026-12-31T07:35:42Z"
        message: ""
        observedGeneration: 1
        reason: Accepted
        status: "True"
        type: Accepted
      - lastTransitionTime: "2026-12-31T07:35:42Z"
        message: ""
        observedGeneration: 1
        reason: ResolvedRefs
        status: "True"
        type: ResolvedRefs
      - lastTransitionTime: "2026-12-31T07:35:45Z"
        message: ""
        observedGeneration: 1
        reason: Programmed
        status: "True"
        type: Programmed
      name: prod
      supportedKinds:
      - group: gateway.networking.k8s.io
        kind: HTTPRoute
      - group: gateway.networking.k8s.io
        kind: TCPRoute
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    annotations:
      netbird.io/access-from: devs
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/httproute
    generation: 1
    managedFields:
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/access-from: {}
        f:spec:
          f:hostnames: {}
          f:parentRefs: {}
          f:rules: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/httproute": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: gateway.networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:parents: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:44Z"
    name: shop
    namespace: shop
    resourceVersion: "631"
    uid: ddc01822-8cc7-498c-a1de-211fa9923fa6
  spec:
    hostnames:
    - shop.proxy.example.internal
    parentRefs:
    - group: gateway.networking.k8s.io
      kind: Gateway
      name: internet
      namespace: vpn
    rules:
    - backendRefs:
      - group: ""
        kind: Service
        name: grafana
        port: 80
        weight: 1
      matches:
      - path:
          type: PathPrefix
          value: /
  status:
    parents:
    - conditions:
      - lastTransitionTime: "2026-12-31T07:35:42Z"
        message: ""
        observedGeneration: 1
        reason: Accepted
        status: "True"
        type: Accepted
      - lastTransitionTime: "2026-12-31T07:35:42Z"
        message: ""
        observedGeneration: 1
        reason: ResolvedRefs
        status: "True"
        type: ResolvedRefs
      - lastTransitionTime: "2026-12-31T07:35:44Z"
        message: ""
        observedGeneration: 1
        reason: Programmed
        status: "True"
        type: Programmed
      controllerName: gateway.netbird.io/controller
      parentRef:
        group: gateway.networking.k8s.io
        kind: Gateway
        name: internet
        namespace: vpn
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: adopted
    namespace: shop
    resourceVersion: "719"
    uid: 16bc9df1-7a6e-4909-a2cb-7ff011f8aca0
  spec:
    deletionPolicy: Delete
    name: shop-admins
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju0000060
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: shop-admins
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: borrowed
    namespace: shop
    resourceVersion: "721"
    uid: 5bcbf945-5f97-4b73-b738-ae70287191dd
  spec:
    deletionPolicy: Delete
    name: devs
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: 'Borrowed group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju0000040
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: devs
    observedGeneration: 1
    ownership: Borrowed
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: created
    namespace: shop
    resourceVersion: "723"
    uid: 0a41f349-eeb4-4fbf-ae3a-54d5c5e06bba
  spec:
    deletionPolicy: Delete
    name: shop-backends
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00000pg
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: shop-backends
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: e3da258d0dae17e2
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "725"
    uid: 0d48617b-6e2c-4a89-8b89-18f2515d85e5
  spec:
    deletionPolicy: Delete
    name: clusterproxy-api [netbird-operator/v1 prod-eu/ClusterProxy/vpn/api/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00001mg
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: clusterproxy-api [netbird-operator/v1 prod-eu/ClusterProxy/vpn/api/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: kept
    namespace: vpn
    resourceVersion: "727"
    uid: fea4838d-c9d9-48fd-a50a-c353acf4fadb
  spec:
    deletionPolicy: Orphan
    name: gateways
    ownership: Auto
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00001h0
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: gateways
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: 2a64495f947e3d02
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkegress-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "729"
    uid: 41366301-e1be-46b7-9d9b-eb040a4384b4
  spec:
    deletionPolicy: Delete
    name: networkegress-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/egress]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00001lg
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: networkegress-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/egress]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: 42395dc6631c05f2
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb
    resourceVersion: "731"
    uid: 2a9f4781-d1ed-4cc7-989d-d936daed9155
  spec:
    deletionPolicy: Delete
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju000029g
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: 4ce1d4a0ae38996a
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"3ac18402-8025-4327-b1d2-2506c0d6f639"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
    resourceVersion: "733"
    uid: 1bd83b08-c365-4be6-a963-49486719ea91
  spec:
    deletionPolicy: Delete
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00002e0
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: Group
  metadata:
    annotations:
      netbird.io/applied: d9c0bbbed292fad5
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:name: {}
          f:ownership: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/group": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "735"
    uid: 55da1ac8-3d3c-4303-8c5f-43ed691147d3
  spec:
    deletionPolicy: Delete
    name: networkrouter-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/peers]
    ownership: Own
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 'Owned group, issued by api: an identity provider''s sync does not
        fill it'
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupID: ddsj7jg3bevju00002h0
    issued: api
    lastHandledReconcileAt: "1798702549037591323"
    name: networkrouter-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/peers]
    observedGeneration: 1
    ownership: Owned
- apiVersion: netbird.io/v1alpha1
  kind: PublishedRoute
  metadata:
    annotations:
      netbird.io/applied: deae0b47a76e19d1
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/publishedroute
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
            k:{"uid":"ddc01822-8cc7-498c-a1de-211fa9923fa6"}: {}
        f:spec:
          f:revision: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/publishedroute": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
          f:services: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:49Z"
    name: shop
    namespace: shop
    ownerReferences:
    - apiVersion: gateway.networking.k8s.io/v1
      controller: true
      kind: HTTPRoute
      name: shop
      uid: ddc01822-8cc7-498c-a1de-211fa9923fa6
    resourceVersion: "737"
    uid: a9060458-0584-4693-a4da-dd09198fd1e4
  spec:
    deletionPolicy: Delete
    revision: a540ae4a704558c9
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: published at shop.proxy.example.internal
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    services:
    - access: SSO
      enabled: true
      groupIDs:
      - ddsj7jg3bevju0000040
      hostname: shop.proxy.example.internal
      id: ddsj7jg3bevju00002ag
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/setupkey
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:autoGroups: {}
          f:name: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: hosts
    namespace: blog
    resourceVersion: "739"
    uid: 93dcc63d-01aa-4574-89a9-ea0aaa3de590
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - name: servers
    deletionPolicy: Delete
    name: hosts
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: the key is in Secret setup-key-hosts
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju0000070
    issuedFor: b3c3b8f4dfa61ef3
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-hosts
    setupKeyID: ddsj7jg3bevju00000og
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:autoGroups: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-31T07:35:46Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: limited
    namespace: shop
    resourceVersion: "741"
    uid: 6d9039db-f49e-431e-8912-077c034b865c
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: the key is in Secret setup-key-limited
      observedGeneration: 2
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 2
      reason: Reconciled
      status: "True"
      type: Synced
    expiresAt: "2076-12-18T07:35:43Z"
    groupIDs:
    - ddsj7jg3bevju00000pg
    groupsChangedAt: "2026-12-31T07:35:46Z"
    issuedFor: 314d8e99dedad478
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 2
    secretName: setup-key-limited
    setupKeyID: ddsj7jg3bevju00000mg
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: renewed
    namespace: shop
    resourceVersion: "743"
    uid: 41a87f80-645d-4f70-9f56-7cb450e228a5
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: the key is in Secret setup-key-renewed
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    expiresAt: "2071-12-20T07:35:46Z"
    groupIDs:
    - ddsj7jg3bevju00000pg
    issuedFor: bdddab4cc03daca3
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    previousSetupKeyID: ddsj7jg3bevju0000140
    renewsAt: "2056-12-23T07:35:47Z"
    secretName: setup-key-renewed
    setupKeyID: ddsj7jg3bevju00003rg
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: 7e2a2ad1e114d901
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:spec:
          f:allowExtraDnsLabels: {}
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "745"
    uid: cc441a8e-a2a4-4a59-b83f-cada0fc9e2c0
  spec:
    allowExtraDnsLabels: true
    autoGroups:
    - localRef:
        name: clusterproxy-api
    deletionPolicy: Delete
    ephemeral: true
    name: clusterproxy-api
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: the key is in Secret setup-key-clusterproxy-api
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju00001mg
    issuedFor: 35e9bba7e53bfb1c
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-clusterproxy-api
    setupKeyID: ddsj7jg3bevju00002ng
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: 3b2660979e5c72da
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkegress-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "747"
    uid: 5190991e-fb1a-483b-baf7-8d6cbbf9062b
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - localRef:
        name: networkegress-virtual
    deletionPolicy: Delete
    ephemeral: true
    name: networkegress-virtual
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: the key is in Secret setup-key-networkegress-virtual
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju00001lg
    issuedFor: 4df6106951829075
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-networkegress-virtual
    setupKeyID: ddsj7jg3bevju00002l0
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: ff1f249961470772
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb
    resourceVersion: "749"
    uid: 89ab230d-8753-4161-98c2-8f6c37444328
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
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: the key is in Secret setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju000029g
    issuedFor: e8458cea38fece5e
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    setupKeyID: ddsj7jg3bevju00002pg
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: b340a498449d5faa
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"3ac18402-8025-4327-b1d2-2506c0d6f639"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
    resourceVersion: "751"
    uid: d7d53a81-dea9-4a1a-88c3-d6966239feed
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
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: the key is in Secret setup-key-networkrouter-prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju00001h0
    - ddsj7jg3bevju00002e0
    issuedFor: c579e0c43e1ae5c3
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-networkrouter-prod
    setupKeyID: ddsj7jg3bevju00002tg
- apiVersion: netbird.io/v1alpha1
  kind: SetupKey
  metadata:
    annotations:
      netbird.io/applied: ed3a392d5b00d26c
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
        f:spec:
          f:autoGroups: {}
          f:deletionPolicy: {}
          f:ephemeral: {}
          f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/setupkey": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: networkrouter-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "753"
    uid: 1963ce43-718e-4753-8b82-ed27c7fa0bfa
  spec:
    allowExtraDnsLabels: false
    autoGroups:
    - localRef:
        name: networkrouter-virtual
    deletionPolicy: Delete
    ephemeral: true
    name: networkrouter-virtual
    renewal: Auto
    renewalOverlap: 10m
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: the key is in Secret setup-key-networkrouter-virtual
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    groupIDs:
    - ddsj7jg3bevju00002h0
    issuedFor: c5c6bd118daa961d
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-networkrouter-virtual
    setupKeyID: ddsj7jg3bevju00002rg
- apiVersion: netbird.io/v1alpha1
  kind: DNSZone
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/dnszone": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: borrowed
    namespace: vpn
    resourceVersion: "755"
    uid: ceecc6c0-9115-4944-9a9c-26ea1f6a0b0d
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: Borrowed zone corp.example.internal
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    ownership: Borrowed
    records:
    - borrowed: true
      content: 10.0.48.1
      id: ddsj7jg3bevju00000c0
      name: printer.corp.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000b0
    - content: 10.0.48.2
      id: ddsj7jg3bevju00000lg
      name: scanner.corp.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000b0
    zoneID: ddsj7jg3bevju00000b0
- apiVersion: netbird.io/v1alpha1
  kind: DNSZone
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/dnszone": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: owned
    namespace: vpn
    resourceVersion: "757"
    uid: 3fd07582-791c-400c-b761-501a175733aa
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: Owned zone prod.example.internal
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    ownership: Owned
    records:
    - content: db.example.com
      id: ddsj7jg3bevju00000qg
      name: db.prod.example.internal
      type: CNAME
      zoneID: ddsj7jg3bevju00000ng
    - content: 10.0.32.10
      id: ddsj7jg3bevju00000rg
      name: '*.apps.prod.example.internal'
      type: A
      zoneID: ddsj7jg3bevju00000ng
    - content: fd00::10
      id: ddsj7jg3bevju00000sg
      name: prod.example.internal
      type: AAAA
      zoneID: ddsj7jg3bevju00000ng
    zoneID: ddsj7jg3bevju00000ng
- apiVersion: netbird.io/v1alpha1
  kind: NetworkRouter
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkrouter": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:49Z"
    name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    resourceVersion: "759"
    uid: a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb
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
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: 1 of 1 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 1
    groupID: ddsj7jg3bevju000029g
    lastHandledReconcileAt: "1798702549037591323"
    mode: Rootless
    networkID: ddsj7jg3bevju00000vg
    observedGeneration: 1
    peers:
    - connected: true
      id: ddsj7jg3bevju00002ug
      pod: networkrouter-a-router-whose-name-is-too-long-for-a-label-x5692
    readyReplicas: 1
    replicas: 1
    rolledOut: 97126fceb70c6aea
    routingPeerID: ddsj7jg3bevju00002og
    selector: app.kubernetes.io/instance=a-router-whose-name-is-too-long-for-a-label-and-fo-94cba5ef0a94,app.kubernetes.io/name=networkrouter
- apiVersion: netbird.io/v1alpha1
  kind: NetworkRouter
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkrouter": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:49Z"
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
      time: "2026-12-31T07:35:50Z"
    name: prod
    namespace: vpn
    resourceVersion: "761"
    uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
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
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: 2 of 2 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 2
    dnsDomain: prod.example.internal
    dnsZoneID: ddsj7jg3bevju00000ng
    groupID: ddsj7jg3bevju00002e0
    lastHandledReconcileAt: "1798702549037591323"
    mode: Privileged
    networkID: ddsj7jg3bevju000012g
    observedGeneration: 1
    peers:
    - connected: true
      id: ddsj7jg3bevju00003d0
      pod: networkrouter-prod-696869b4c5-l9f28
    - connected: true
      id: ddsj7jg3bevju00003bg
      pod: networkrouter-prod-696869b4c5-q5gs9
    readyReplicas: 2
    replicas: 2
    rolledOut: 24990700e73a1dfc
    routingPeerID: ddsj7jg3bevju00002qg
    selector: app.kubernetes.io/instance=prod,app.kubernetes.io/name=networkrouter
- apiVersion: netbird.io/v1alpha1
  kind: NetworkRouter
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/networkrouter
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:addressRanges: {}
          f:egress:
            f:workloadOverride:
              f:replicas: {}
          f:workloadOverride:
            f:replicas: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkrouter": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:egress:
            .: {}
            f:connectedPeers: {}
            f:groupID: {}
            f:message: {}
            f:peers: {}
            f:readyReplicas: {}
            f:replicas: {}
            f:rolledOut: {}
            f:rules: {}
            f:selector: {}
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
          f:virtualAddresses:
            .: {}
            f:assigned: {}
            f:ranges: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: virtual
    namespace: vpn
    resourceVersion: "763"
    uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
  spec:
    addressRanges:
    - 10.250.0.0/24
    deletionPolicy: Delete
    egress:
      workloadOverride:
        replicas: 1
    masquerade: true
    metric: 9999
    workloadOverride:
      replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: 1 of 1 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 1
    egress:
      connectedPeers: 1
      groupID: ddsj7jg3bevju00001lg
      message: 1 of 1 peers connected
      peers:
      - connected: true
        id: ddsj7jg3bevju000031g
        pod: networkegress-virtual-dbd8c4676-g6tmq
      readyReplicas: 1
      replicas: 1
      rolledOut: e03d8f8344147eb1
      rules:
      - egress: blog/mail
        host: 100.64.0.25
        ports:
        - localPort: 24639
          name: smtp
          port: 25
          protocol: TCP
      - egress: shop/ledger
        host: ledger.netbird.cloud
        ports:
        - localPort: 25912
          name: sql
          port: 5432
          protocol: TCP
        - localPort: 22970
          name: syslog
          port: 514
          protocol: UDP
      selector: app.kubernetes.io/instance=virtual,app.kubernetes.io/name=networkegress
    groupID: ddsj7jg3bevju00002h0
    lastHandledReconcileAt: "1798702549037591323"
    mode: Privileged
    networkID: ddsj7jg3bevju00001e0
    observedGeneration: 1
    peers:
    - connected: true
      id: ddsj7jg3bevju00003a0
      pod: networkrouter-virtual-c96fb7696-jdkdq
    readyReplicas: 1
    replicas: 1
    rolledOut: 7b8a27035fa69dbb
    routingPeerID: ddsj7jg3bevju00002sg
    selector: app.kubernetes.io/instance=virtual,app.kubernetes.io/name=networkrouter
    virtualAddresses:
      assigned:
      - 10.250.0.1-10.250.0.1
      ranges:
      - cidr: 10.250.0.0/24
        used: 1
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/networkresource
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:serviceRef: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:loadBalancerName: {}
          f:networkID: {}
          f:observedGeneration: {}
          f:resourceID: {}
          f:resourceIDs: {}
          f:serviceName: {}
          f:virtualAddresses: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: cache
    namespace: shop
    resourceVersion: "765"
    uid: 9800bc18-3baa-4cc9-905f-7493305fd365
  spec:
    deletionPolicy: Delete
    networkRouterRef:
      name: virtual
      namespace: vpn
    serviceRef:
      name: cache
  status:
    addresses:
    - 10.250.0.1
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 10.250.0.1 is routed by NetworkRouter vpn/virtual
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: no policy reaches this resource, so nobody can use it. Add spec.access
        or an AccessPolicy
      observedGeneration: 1
      reason: NoPolicy
      status: "False"
      type: Reachable
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798702549037591323"
    loadBalancerName: networkresource-cache
    networkID: ddsj7jg3bevju00001e0
    observedGeneration: 1
    resourceID: ddsj7jg3bevju00002ig
    resourceIDs:
    - ddsj7jg3bevju00002ig
    serviceName: cache
    virtualAddresses:
    - 10.250.0.1
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
      time: "2026-12-31T07:35:50Z"
    name: db
    namespace: shop
    resourceVersion: "767"
    uid: 010b9ec1-99c8-4e6f-9d47-934ae4a68220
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: db.shop.svc.cluster.local is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    dnsNames:
    - db.shop.prod.example.internal
    dnsRecordID: ddsj7jg3bevju00001a0
    dnsZoneID: ddsj7jg3bevju00000ng
    lastHandledReconcileAt: "1798702549037591323"
    networkID: ddsj7jg3bevju000012g
    observedGeneration: 1
    records:
    - content: db.shop.svc.cluster.local
      id: ddsj7jg3bevju00001a0
      name: db.shop.prod.example.internal
      type: CNAME
      zoneID: ddsj7jg3bevju00000ng
    resourceID: ddsj7jg3bevju0000180
    resourceIDs:
    - ddsj7jg3bevju0000180
    serviceDNSName: db.shop.prod.example.internal
    serviceName: db
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      netbird.io/applied: 3904c12835eeb47a
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
          f:finalizers:
            v:"finalizers.netbird.io/networkresource": {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:netbird.io/from-service: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"0339f945-b78b-4fe8-8e53-37b082e2880c"}: {}
        f:spec:
          f:access: {}
          f:dnsAliases: {}
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:serviceRef: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
      time: "2026-12-31T07:35:50Z"
    name: grafana
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: grafana
      uid: 0339f945-b78b-4fe8-8e53-37b082e2880c
    resourceVersion: "769"
    uid: b39ded6e-369f-4a88-ba20-713ce55ea3d1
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
    - 10.96.120.107
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: 10.96.120.107 is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    dnsNames:
    - grafana.shop.prod.example.internal
    - graphs.prod.example.internal
    dnsRecordID: ddsj7jg3bevju00001jg
    dnsZoneID: ddsj7jg3bevju00000ng
    lastHandledReconcileAt: "1798702549037591323"
    networkID: ddsj7jg3bevju000012g
    observedGeneration: 1
    records:
    - content: 10.96.120.107
      id: ddsj7jg3bevju00001jg
      name: grafana.shop.prod.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000ng
    - content: 10.96.120.107
      id: ddsj7jg3bevju00001kg
      name: graphs.prod.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000ng
    resourceID: ddsj7jg3bevju00001ig
    resourceIDs:
    - ddsj7jg3bevju00001ig
    serviceDNSName: grafana.shop.prod.example.internal
    serviceName: grafana
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
      time: "2026-12-31T07:35:50Z"
    name: web
    namespace: shop
    resourceVersion: "771"
    uid: 4320c76b-6f04-4a88-aaac-d8af3422538c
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
    - 10.96.84.215
    - fd00:10:96::1afb
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: 10.96.84.215, fd00:10:96::1afb is routed by NetworkRouter vpn/prod
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-31T07:35:43Z"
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
    dnsRecordID: ddsj7jg3bevju0000190
    dnsZoneID: ddsj7jg3bevju00000ng
    groupIDs:
    - ddsj7jg3bevju00000pg
    lastHandledReconcileAt: "1798702549037591323"
    networkID: ddsj7jg3bevju000012g
    observedGeneration: 1
    records:
    - content: 10.96.84.215
      id: ddsj7jg3bevju0000190
      name: web.shop.prod.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000ng
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001b0
      name: web.shop.prod.example.internal
      type: AAAA
      zoneID: ddsj7jg3bevju00000ng
    - content: 10.96.84.215
      id: ddsj7jg3bevju00001c0
      name: wiki.prod.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000ng
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001d0
      name: wiki.prod.example.internal
      type: AAAA
      zoneID: ddsj7jg3bevju00000ng
    - content: 10.96.84.215
      id: ddsj7jg3bevju00001f0
      name: shop.corp.example.internal
      type: A
      zoneID: ddsj7jg3bevju00000b0
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001g0
      name: shop.corp.example.internal
      type: AAAA
      zoneID: ddsj7jg3bevju00000b0
    - content: 10.96.84.215
      id: ddsj7jg3bevju00002bg
      name: '*.shop.corp.example.internal'
      type: A
      zoneID: ddsj7jg3bevju00000b0
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00002cg
      name: '*.shop.corp.example.internal'
      type: AAAA
      zoneID: ddsj7jg3bevju00000b0
    resourceID: ddsj7jg3bevju0000160
    resourceIDs:
    - ddsj7jg3bevju0000160
    - ddsj7jg3bevju0000170
    serviceDNSName: web.shop.prod.example.internal
    serviceName: web
- apiVersion: netbird.io/v1alpha1
  kind: NetworkResource
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkresource": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
      time: "2026-12-31T07:35:50Z"
    name: nodes
    namespace: vpn
    resourceVersion: "773"
    uid: 24ae028f-74a5-4742-a119-89472f46ea48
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
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      message: 10.0.16.0/20 is routed by NetworkRouter vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: a policy reaches this resource
      observedGeneration: 1
      reason: PolicyFound
      status: "True"
      type: Reachable
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    lastHandledReconcileAt: "1798702549037591323"
    networkID: ddsj7jg3bevju00000vg
    observedGeneration: 1
    resourceID: ddsj7jg3bevju00001tg
    resourceIDs:
    - ddsj7jg3bevju00001tg
- apiVersion: netbird.io/v1alpha1
  kind: NetworkEgress
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/networkegress
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:ports: {}
          f:target:
            f:ip:
              f:address: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkegress": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:endpoints: {}
          f:groupID: {}
          f:groupName: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:ports: {}
          f:target: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: mail
    namespace: blog
    resourceVersion: "775"
    uid: 2af49c4a-e887-4c86-acff-7a24abc43883
  spec:
    deletionPolicy: Delete
    networkRouterRef:
      name: virtual
      namespace: vpn
    ports:
    - name: smtp
      port: 25
      protocol: TCP
    target:
      ip:
        address: 100.64.0.25
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: Service mail leads to 100.64.0.25 through 1 pods
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    endpoints: 1
    groupID: ddsj7jg3bevju00001lg
    groupName: networkegress-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/egress]
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    ports:
    - localPort: 24639
      name: smtp
      port: 25
      protocol: TCP
    target: 100.64.0.25
- apiVersion: netbird.io/v1alpha1
  kind: NetworkEgress
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/networkegress
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:networkRouterRef:
            f:name: {}
            f:namespace: {}
          f:ports: {}
          f:target:
            f:fqdn:
              f:hostname: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/networkegress": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:endpoints: {}
          f:groupID: {}
          f:groupName: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:ports: {}
          f:target: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: ledger
    namespace: shop
    resourceVersion: "777"
    uid: a8d414c3-6c5f-49ec-8fb7-e3774ee15095
  spec:
    deletionPolicy: Delete
    networkRouterRef:
      name: virtual
      namespace: vpn
    ports:
    - name: sql
      port: 5432
      protocol: TCP
    - name: syslog
      port: 514
      protocol: UDP
    target:
      fqdn:
        hostname: ledger.netbird.cloud
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: Service ledger leads to ledger.netbird.cloud through 1 pods
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    endpoints: 1
    groupID: ddsj7jg3bevju00001lg
    groupName: networkegress-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/egress]
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    ports:
    - localPort: 25912
      name: sql
      port: 5432
      protocol: TCP
    - localPort: 22970
      name: syslog
      port: 514
      protocol: UDP
    target: ledger.netbird.cloud
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/accesspolicy
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:rules: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: ssh
    namespace: blog
    resourceVersion: "779"
    uid: 01f4b2de-1bfa-42e0-ba1d-e374a7647683
  spec:
    deletionPolicy: Delete
    rules:
    - from:
      - name: support
      ports:
      - port: 22
        protocol: TCP
      to:
      - group:
          name: servers
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00000k0
    sources:
    - hasPeers: false
      id: ddsj7jg3bevju0000050
      name: support
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: backends
    namespace: shop
    resourceVersion: "781"
    uid: 8446ccc0-148c-4725-b8d8-88bc4d09f72b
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: NetBird has no group named "contractors" (case matters); it gets access
        once it exists
      observedGeneration: 1
      reason: OptionalGroupMissing
      status: "True"
      type: Warning
    enabledPolicies: 5
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00000tg
    - ddsj7jg3bevju00000ug
    - ddsj7jg3bevju000010g
    - ddsj7jg3bevju0000230
    - ddsj7jg3bevju0000250
    sources:
    - hasPeers: true
      id: ddsj7jg3bevju0000040
      name: devs
    - hasPeers: false
      id: ddsj7jg3bevju0000060
      name: shop-admins
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
      time: "2026-12-31T07:35:50Z"
    name: expired
    namespace: shop
    resourceVersion: "783"
    uid: b562acda-a4df-4e14-8377-d30eede71f5f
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
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: expiresAt has passed, and the policies are gone from NetBird
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 0
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: 38b27bf8fe6c17e9
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"b39ded6e-369f-4a88-ba20-713ce55ea3d1"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: networkresource-grafana
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: grafana
      uid: b39ded6e-369f-4a88-ba20-713ce55ea3d1
    resourceVersion: "785"
    uid: 9f9edc8c-4b68-4ec3-b4cb-c5439b53d6f6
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00002f0
    sources:
    - hasPeers: true
      id: ddsj7jg3bevju0000040
      name: devs
    - hasPeers: false
      id: ddsj7jg3bevju0000050
      name: support
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: 546c5ff7cb75ab89
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"4320c76b-6f04-4a88-aaac-d8af3422538c"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: networkresource-web
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: web
      uid: 4320c76b-6f04-4a88-aaac-d8af3422538c
    resourceVersion: "787"
    uid: ba237eb7-c7c4-40b0-8c97-7613177e28a7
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 8
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00001ng
    - ddsj7jg3bevju00001og
    - ddsj7jg3bevju00001pg
    - ddsj7jg3bevju00001qg
    - ddsj7jg3bevju00001rg
    - ddsj7jg3bevju00001sg
    - ddsj7jg3bevju00001ug
    - ddsj7jg3bevju00001vg
    sources:
    - hasPeers: true
      id: ddsj7jg3bevju0000040
      name: devs
    - hasPeers: false
      id: ddsj7jg3bevju0000050
      name: support
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: 57deb6410050b2c7
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "789"
    uid: 970c183a-390a-4348-ae46-4eeb04b2de30
  spec:
    deletionPolicy: Delete
    rules:
    - from:
      - name: devs
        optional: false
      ports:
      - port: 443
        protocol: TCP
      to:
      - group:
          localRef:
            name: clusterproxy-api
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00002g0
    sources:
    - hasPeers: true
      id: ddsj7jg3bevju0000040
      name: devs
- apiVersion: netbird.io/v1alpha1
  kind: AccessPolicy
  metadata:
    annotations:
      netbird.io/applied: f7c3377fcf995dc5
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"24ae028f-74a5-4742-a119-89472f46ea48"}: {}
        f:spec:
          f:deletionPolicy: {}
          f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/accesspolicy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:sources: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: networkresource-nodes
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkResource
      name: nodes
      uid: 24ae028f-74a5-4742-a119-89472f46ea48
    resourceVersion: "791"
    uid: 67c6e358-efb7-4a30-9d1c-eb8359a308f0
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
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    enabledPolicies: 1
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    policyIDs:
    - ddsj7jg3bevju00002mg
    sources:
    - hasPeers: false
      id: ddsj7jg3bevju0000050
      name: support
- apiVersion: netbird.io/v1alpha1
  kind: ClusterProxy
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/clusterproxy
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:access: {}
          f:clusterName: {}
          f:identity:
            f:user: {}
          f:serviceAccountName: {}
          f:workloadOverride:
            f:replicas: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/clusterproxy": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:identity:
            .: {}
            f:user: {}
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:peers: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:rolledOut: {}
          f:selector: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: api
    namespace: vpn
    resourceVersion: "793"
    uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
  spec:
    access:
    - from:
      - name: devs
    apiServer: https://kubernetes.default.svc.cluster.local/
    clusterName: prod
    deletionPolicy: Delete
    identity:
      user: Email
    serviceAccountName: default
    workloadOverride:
      replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      message: 1 of 1 peers connected
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:43Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 1
    groupID: ddsj7jg3bevju00001mg
    identity:
      user: Email
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    peers:
    - connected: true
      id: ddsj7jg3bevju0000300
      pod: clusterproxy-api-6874b49c94-smmfb
    readyReplicas: 1
    replicas: 1
    rolledOut: 4f68e26a50bb68d8
    selector: app.kubernetes.io/instance=api,app.kubernetes.io/name=clusterproxy
- apiVersion: netbird.io/v1alpha1
  kind: SidecarProfile
  metadata:
    annotations:
      reconcile.fluxcd.io/requestedAt: "1798702549037591323"
    creationTimestamp: "2026-12-31T07:35:42Z"
    finalizers:
    - finalizers.netbird.io/sidecarprofile
    generation: 1
    managedFields:
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:extraDNSLabels: {}
          f:podSelector: {}
          f:setupKeyRef: {}
      manager: gitops
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"finalizers.netbird.io/sidecarprofile": {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:42Z"
    - apiVersion: netbird.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:reconcile.fluxcd.io/requestedAt: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-31T07:35:50Z"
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
          f:lastHandledReconcileAt: {}
          f:observedGeneration: {}
          f:secretName: {}
          f:setupKeyID: {}
      manager: netbird-operator
      operation: Update
      subresource: status
      time: "2026-12-31T07:35:50Z"
    name: runners
    namespace: shop
    resourceVersion: "795"
    uid: 0b812d7b-7845-46e7-9a85-453db3936dfd
  spec:
    deletionPolicy: Delete
    extraDNSLabels:
    - runners
    failurePolicy: Fail
    injectionMode: Sidecar
    mode: Privileged
    podSelector:
      matchLabels:
        app: runner
    setupKeyRef:
      name: limited
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:46Z"
      message: new pods get the client, with the key in Secret setup-key-limited
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T07:35:42Z"
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Synced
    connectedPeers: 0
    lastHandledReconcileAt: "1798702549037591323"
    observedGeneration: 1
    secretName: setup-key-limited
    setupKeyID: ddsj7jg3bevju00000mg
- apiVersion: v1
  data:
    setup-key: MTAzODgwREMtQzFFOC00Q0JGLUIyQkUtOTY0NEY4M0MwMTY0
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00000og
      netbird.io/setup-key-sha256: 2c5a6e824670a8ff48f93fb64e7c28ceb53fbf5e975401372a80b2554ca3fff7
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"93dcc63d-01aa-4574-89a9-ea0aaa3de590"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: setup-key-hosts
    namespace: blog
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: hosts
      uid: 93dcc63d-01aa-4574-89a9-ea0aaa3de590
    resourceVersion: "417"
    uid: f8237430-04c0-40a3-b431-21faf5588c99
  type: Opaque
- apiVersion: v1
  data:
    setup-key: Qjc1NkJGQkQtNzdDOC00NDVELUIyMzUtRTBCMEQ4MjU3M0JG
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00000mg
      netbird.io/setup-key-sha256: 7874ce4f7a250d28846041f8e3b15ca4c53785b2c224d79add975fc924c7d9a9
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"6d9039db-f49e-431e-8912-077c034b865c"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: setup-key-limited
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: limited
      uid: 6d9039db-f49e-431e-8912-077c034b865c
    resourceVersion: "416"
    uid: 404fe090-638d-4aa6-9796-26cbfc7aa5cb
  type: Opaque
- apiVersion: v1
  data:
    setup-key: RjdGRTVGOUItNTc5Ri00MEM5LUIzMTYtMUM4NEVFMzc3QzhC
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00003rg
      netbird.io/setup-key-sha256: 132743d8302cc3eb3fa06db9def780b0326c7e9b6c869e0ec569634d107a0fa1
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"41a87f80-645d-4f70-9f56-7cb450e228a5"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:46Z"
    name: setup-key-renewed
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: renewed
      uid: 41a87f80-645d-4f70-9f56-7cb450e228a5
    resourceVersion: "709"
    uid: bfa8a073-3f21-4dfc-9082-4a18340f0925
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: f543407abcb352d1
    creationTimestamp: "2026-12-31T07:35:42Z"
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
            k:{"uid":"0b812d7b-7845-46e7-9a85-453db3936dfd"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: sidecarprofile-runners-ca
    namespace: shop
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SidecarProfile
      name: runners
      uid: 0b812d7b-7845-46e7-9a85-453db3936dfd
    resourceVersion: "371"
    uid: f78c7058-d32b-4f88-b358-09122abdd5a7
  type: Opaque
- apiVersion: v1
  data:
    listed-at: MjAyNi0xMi0zMVQwNzozNTo0NVo=
    peers.v1.json.gz: H4sIAAAAAAAA/6ySz26cMBDG732KyGcM/gt4Tu0LtFKviIONxzQpYGRgt1XVPnvF7nabKFolUXsZY/H9vm/s8Q/Sp7jNC4GGfBgGkhGPh4VkZML1GNPXFLcVE7X08nH8Ehekkx2R3i90jZEOceppiLtmsA4Haid/2Y+/jOqc1RiYNUp5rStVVZxV8q6ZcHX3ydM4Y7JrTMWB380peopb8fGc/fkUWRzmqfjf+cWMmJb27zmxT7gs9HCf1s0Ob23vghVnl/bZ9f2j7bXZ3q54tN+fz2f3eKv7/uePdZuRbcF0egbW2/f4zY7zgHkXx3PW7gu7GLxfHqqHXjo8PGyMMSa2/kWN5K/QWPayxr3Cx7P9PCOODtOnQKBpWMbbrGGZOFV5qupUdVZe1zYj1vt9grhfREM4Y3mtcqFzISuSkeC9gk7XJdToGGgROtBGdGCxQqhK0YFh2pE2u7Jc85yLG6wtUUIXXAlGogOpjHrCljwX+ibMEXjtapBaWFC14I/ZUuS8utlzqUrQpjSgQrVvg3zMCs5yYW6wEmsGUocOjLAGpJbmCSv35QarTNAQtHegtXWAupakbX+++x0AAP//++qns4UEAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T07:35:43Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:listed-at: {}
          f:peers.v1.json.gz: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:45Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "705"
    uid: 03d711fd-b9f1-4b61-9d82-1c188ee50b33
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: e8b0f253196f98a4
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
    name: clusterproxy-api-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "556"
    uid: 09805180-ba55-46c4-b5a8-937adfc7a497
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: bc026cbb8ea949de
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: clusterproxy-api-requests
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "401"
    uid: b78cf838-7927-4500-b071-a3f8f984181a
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: e4f93b733e44ab54
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
    name: networkegress-virtual-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "553"
    uid: 5fadf7c8-49c5-40da-aa70-5dbf026d2409
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: fdc48ac0dbf9686d
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb
    resourceVersion: "559"
    uid: b89ce7ab-83e0-423e-aa68-ea8b7fd48a49
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: f8159ebcdb16aa39
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"3ac18402-8025-4327-b1d2-2506c0d6f639"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
    name: networkrouter-prod-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
    resourceVersion: "636"
    uid: ff5e63d1-0292-452e-8fce-6a8e61fd4f4b
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrRENDQVRlZ0F3SUJBZ0lVRnQzQ29LelhFbC9McTROMGVDZWJRTDVpU2hZd0NnWUlLb1pJemowRUF3SXcKSFRFYk1Ca0dBMVVFQXd3U1JYaGhiWEJzWlNCd2NtbDJZWFJsSUVOQk1DQVhEVEkyTVRJeU56QTVOVFUxTlZvWQpEekl4TWpZeE1qQXpNRGsxTlRVMVdqQWRNUnN3R1FZRFZRUUREQkpGZUdGdGNHeGxJSEJ5YVhaaGRHVWdRMEV3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFRbktxc0huciszS0thRGhBTmVGVGxkMEVqTE9DS24KK2pFVDVCSW95Wm8xTmxxcmh0TFI4TGprRjc3QXBKU2Jaajc3UW5ud3cvMUxybXR5d0JoSVJFRFhvMU13VVRBZApCZ05WSFE0RUZnUVV1SUF0eGJ6VHNJRHlOSURCaW9lRHVCaXJOTUV3SHdZRFZSMGpCQmd3Rm9BVXVJQXR4YnpUCnNJRHlOSURCaW9lRHVCaXJOTUV3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFLQmdncWhrak9QUVFEQWdOSEFEQkUKQWlCMTVvRU1YNXMybERxWHJ5VUZveGUzRU9pVENoMHRPRFZlVGQ3ZlpQbUlXUUlnT1NkakdKU3BhLzVUK2xHNApwZ0lFZEhNR2QyWlE1WEZGUmpoK2VNaVNxTWM9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  kind: Secret
  metadata:
    annotations:
      netbird.io/applied: a121c8a3029dcd04
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
    name: networkrouter-virtual-ca
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "637"
    uid: 47cc787b-b49e-496c-ad25-bf3ad31ee372
  type: Opaque
- apiVersion: v1
  data:
    setup-key: RjEwODdCQTMtMDkxMi00OTA2LTk5QjItMzk2RjdCQUU0N0Y2
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00002ng
      netbird.io/setup-key-sha256: d0b894d92b0f8ce2a04faa40e2a018419a87f235f86e85225d73d94a5ddc963b
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"cc441a8e-a2a4-4a59-b83f-cada0fc9e2c0"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: setup-key-clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: clusterproxy-api
      uid: cc441a8e-a2a4-4a59-b83f-cada0fc9e2c0
    resourceVersion: "545"
    uid: ea907f0c-9d87-46a8-a12d-8a7e3c29bae2
  type: Opaque
- apiVersion: v1
  data:
    setup-key: MzFGQzZDMUEtQkY5MS00OTJDLTg5OEQtNEYzQzYwNDQxMzkx
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00002l0
      netbird.io/setup-key-sha256: 59936101145579f023a9ffe22f16f9746a8fa311f8d40041ec950d4dbf946efb
    creationTimestamp: "2026-12-31T07:35:43Z"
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
            k:{"uid":"5190991e-fb1a-483b-baf7-8d6cbbf9062b"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: setup-key-networkegress-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkegress-virtual
      uid: 5190991e-fb1a-483b-baf7-8d6cbbf9062b
    resourceVersion: "534"
    uid: 6e248ee2-d73f-4515-b201-ad6f393643e0
  type: Opaque
- apiVersion: v1
  data:
    setup-key: MEU4RUEzREUtNTEyQS00MUZCLUExNzUtOTBCRjQ4RjFCQkJD
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00002pg
      netbird.io/setup-key-sha256: ef1fdbac3de38b9e6fe9a8298f4f47b2cf8476bba7e74017b0771bcd3bf96d0a
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"89ab230d-8753-4161-98c2-8f6c37444328"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: setup-key-networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: 89ab230d-8753-4161-98c2-8f6c37444328
    resourceVersion: "549"
    uid: 521f1c3e-e604-4c29-b3f3-bc237e5695e4
  type: Opaque
- apiVersion: v1
  data:
    setup-key: NDREMkIzOTUtRUJDNy00RjJCLTk1RUEtRTk0MTIwNEMxQ0VC
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00002tg
      netbird.io/setup-key-sha256: b5e2275567c5bf14cb11519ee6bb99f58ddc7b03d475b235f8c960ccfc178890
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"d7d53a81-dea9-4a1a-88c3-d6966239feed"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: setup-key-networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkrouter-prod
      uid: d7d53a81-dea9-4a1a-88c3-d6966239feed
    resourceVersion: "605"
    uid: 5b23f40c-2df1-4c3a-b3e5-0f9b67b53750
  type: Opaque
- apiVersion: v1
  data:
    setup-key: MkU2NDQ2Q0ItRDcwRC00NjlFLUE2NjItQzRCRDQ4RjAxQ0Y0
  kind: Secret
  metadata:
    annotations:
      netbird.io/setup-key-id: ddsj7jg3bevju00002rg
      netbird.io/setup-key-sha256: 4d96f5e6c5905991f52b7aab055252eb0881a037c2ee95355ba0991664bd48f5
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"1963ce43-718e-4753-8b82-ed27c7fa0bfa"}: {}
        f:type: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: setup-key-networkrouter-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SetupKey
      name: networkrouter-virtual
      uid: 1963ce43-718e-4753-8b82-ed27c7fa0bfa
    resourceVersion: "602"
    uid: e6f99b22-75b7-41a2-819f-90a70a98ddce
  type: Opaque
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      netbird.io/applied: 4f68e26a50bb68d8
    creationTimestamp: "2026-12-31T07:35:44Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: api
      app.kubernetes.io/name: clusterproxy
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
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: {}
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
                    k:{"name":"NB_DISABLE_SERVER_ROUTES"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DISABLE_SSH_CONFIG"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_EXTRA_DNS_LABELS"}:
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
                    k:{"name":"NB_SETUP_KEY"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                    k:{"name":"NB_WG_KERNEL_DISABLED"}:
                      .: {}
                      f:name: {}
                      f:value: {}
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
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      f:add: {}
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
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
                    k:{"mountPath":"/dev/net/tun"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                    k:{"mountPath":"/etc/netbird-ca"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
                    k:{"mountPath":"/var/lib/netbird"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                k:{"name":"proxy"}:
                  .: {}
                  f:args: {}
                  f:image: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:readinessProbe:
                    f:failureThreshold: {}
                    f:httpGet:
                      f:path: {}
                      f:port: {}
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
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/var/run/secrets/kubernetes.io/serviceaccount"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
              f:enableServiceLinks: {}
              f:nodeSelector: {}
              f:securityContext:
                f:sysctls: {}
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
                k:{"name":"api-access"}:
                  .: {}
                  f:name: {}
                  f:projected:
                    f:sources: {}
                k:{"name":"netbird-ca"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
                k:{"name":"netbird-lib"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
                k:{"name":"tun"}:
                  .: {}
                  f:hostPath:
                    f:path: {}
                    f:type: {}
                  f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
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
      time: "2026-12-31T07:35:44Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "645"
    uid: 6be856e0-dbac-4806-a67e-5122775b2254
  spec:
    minReadySeconds: 15
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 0
    selector:
      matchLabels:
        app.kubernetes.io/instance: api
        app.kubernetes.io/name: clusterproxy
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: 97fa7cd86d3e15f5
        labels:
          app.kubernetes.io/instance: api
          app.kubernetes.io/name: clusterproxy
          team: platform
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/instance: api
                    app.kubernetes.io/name: clusterproxy
                topologyKey: kubernetes.io/hostname
              weight: 100
        automountServiceAccountToken: false
        containers:
        - env:
          - name: NB_SETUP_KEY
            valueFrom:
              secretKeyRef:
                key: setup-key
                name: setup-key-clusterproxy-api
          - name: NB_MANAGEMENT_URL
            value: http://127.0.0.1:39031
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
          - name: NB_EXTRA_DNS_LABELS
            value: prod.netbird-kubeapi-proxy
          - name: NB_FORCE_USERSPACE_FIREWALL
            value: "true"
          - name: NB_WG_KERNEL_DISABLED
            value: "true"
          - name: NB_DISABLE_SERVER_ROUTES
            value: "true"
          - name: NB_DISABLE_SSH_CONFIG
            value: "true"
          - name: NB_DISABLE_PROFILES
            value: "true"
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
              add:
              - NET_ADMIN
              drop:
              - ALL
            readOnlyRootFilesystem: true
            runAsUser: 0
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
          - mountPath: /dev/net/tun
            name: tun
          - mountPath: /etc/netbird-ca
            name: netbird-ca
            readOnly: true
        - args:
          - api-proxy
          - --namespace=vpn
          - --identities-secret=clusterproxy-api
          - --requests-secret=clusterproxy-api-requests
          image: netbird-operator:0.1.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: 8081
              scheme: HTTP
            periodSeconds: 20
            successThreshold: 1
            timeoutSeconds: 5
          name: proxy
          readinessProbe:
            failureThreshold: 2
            httpGet:
              path: /readyz
              port: 8081
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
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
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
            name: api-access
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          sysctls:
          - name: net.ipv4.ip_unprivileged_port_start
            value: "443"
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: api
              app.kubernetes.io/name: clusterproxy
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: api
              app.kubernetes.io/name: clusterproxy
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
            secretName: clusterproxy-api-ca
        - name: api-access
          projected:
            defaultMode: 420
            sources:
            - serviceAccountToken:
                expirationSeconds: 3600
                path: token
            - configMap:
                items:
                - key: ca.crt
                  path: ca.crt
                name: kube-root-ca.crt
        - hostPath:
            path: /dev/net/tun
            type: CharDevice
          name: tun
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: ReplicaSet "clusterproxy-api-6874b49c94" has successfully progressed.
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
      netbird.io/applied: e03d8f8344147eb1
    creationTimestamp: "2026-12-31T07:35:44Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: virtual
      app.kubernetes.io/name: networkegress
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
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
                f:cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: {}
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
                k:{"name":"forwarder"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"POD_IP"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:name: {}
                  f:readinessProbe:
                    f:failureThreshold: {}
                    f:httpGet:
                      f:path: {}
                      f:port: {}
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
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/etc/egress"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
                    k:{"mountPath":"/run/netbird-status"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
                k:{"name":"netbird"}:
                  .: {}
                  f:env:
                    k:{"name":"HOME"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_BLOCK_INBOUND"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_DAEMON_ADDR"}:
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
                    k:{"name":"NB_SETUP_KEY"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                    k:{"name":"NB_SOCKS5_LISTENER_ADDRESS"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"NB_SOCKS5_LISTENER_PORT"}:
                      .: {}
                      f:name: {}
                      f:value: {}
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
                    k:{"mountPath":"/run/netbird-status"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                    k:{"mountPath":"/var/lib/netbird"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:enableServiceLinks: {}
              f:nodeSelector: {}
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
                k:{"name":"egress-rules"}:
                  .: {}
                  f:downwardAPI:
                    f:items: {}
                  f:name: {}
                k:{"name":"netbird-ca"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
                k:{"name":"netbird-lib"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
                k:{"name":"netbird-status"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:44Z"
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
      time: "2026-12-31T07:35:44Z"
    name: networkegress-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "639"
    uid: 330cd71a-0dff-4911-9757-08633990cdfe
  spec:
    minReadySeconds: 15
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/instance: virtual
        app.kubernetes.io/name: networkegress
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib,netbird-status
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: a49c6464fea429bd
        labels:
          app.kubernetes.io/instance: virtual
          app.kubernetes.io/name: networkegress
          team: platform
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/instance: virtual
                    app.kubernetes.io/name: networkegress
                topologyKey: kubernetes.io/hostname
              weight: 100
        automountServiceAccountToken: false
        containers:
        - env:
          - name: NB_SETUP_KEY
            valueFrom:
              secretKeyRef:
                key: setup-key
                name: setup-key-networkegress-virtual
          - name: NB_MANAGEMENT_URL
            value: http://127.0.0.1:39031
          - name: NB_LOG_LEVEL
            value: info
          - name: NB_LOG_FILE
            value: console
          - name: NB_DAEMON_ADDR
            value: unix:///var/lib/netbird/netbird.sock
          - name: NB_DISABLE_DNS
            value: "true"
          - name: NB_DISABLE_SSH_CONFIG
            value: "true"
          - name: NB_DISABLE_PROFILES
            value: "true"
          - name: NB_USE_NETSTACK_MODE
            value: "true"
          - name: NB_FORCE_USERSPACE_FIREWALL
            value: "true"
          - name: USER
            value: netbird
          - name: HOME
            value: /var/lib/netbird
          - name: NB_SOCKS5_LISTENER_ADDRESS
            value: 127.0.0.1
          - name: NB_SOCKS5_LISTENER_PORT
            value: "1080"
          - name: NB_ENABLE_NETSTACK_LOCAL_FORWARDING
            value: "false"
          - name: NB_BLOCK_INBOUND
            value: "true"
          - name: SSL_CERT_FILE
            value: /etc/netbird-ca/ca.crt
          image: ghcr.io/netbirdio/netbird:0.77.1
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              exec:
                command:
                - sh
                - -c
                - sleep 5; netbird deregister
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
              - sh
              - -c
              - netbird status --check ready && netbird status --json >/run/netbird-status/status.json.new
                && mv /run/netbird-status/status.json.new /run/netbird-status/status.json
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
          - mountPath: /run/netbird-status
            name: netbird-status
          - mountPath: /etc/netbird-ca
            name: netbird-ca
            readOnly: true
        - args:
          - egress-forwarder
          - --rules-file=/etc/egress/rules.json
          - --status-file=/run/netbird-status/status.json
          - --socks5-address=127.0.0.1:1080
          - --pod-ip=$(POD_IP)
          - --health-probe-bind-address=:8081
          - --drain=5s
          env:
          - name: POD_IP
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: status.podIP
          image: netbird-operator:0.1.0
          imagePullPolicy: IfNotPresent
          name: forwarder
          readinessProbe:
            failureThreshold: 5
            httpGet:
              path: /readyz
              port: 8081
              scheme: HTTP
            periodSeconds: 2
            successThreshold: 1
            timeoutSeconds: 2
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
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
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /etc/egress
            name: egress-rules
            readOnly: true
          - mountPath: /run/netbird-status
            name: netbird-status
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: virtual
              app.kubernetes.io/name: networkegress
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: virtual
              app.kubernetes.io/name: networkegress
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
            secretName: networkegress-virtual-ca
        - emptyDir: {}
          name: netbird-status
        - downwardAPI:
            defaultMode: 420
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['netbird.io/egress-rules']
              path: rules.json
          name: egress-rules
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: ReplicaSet "networkegress-virtual-dbd8c4676" has successfully progressed.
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
      netbird.io/applied: 97126fceb70c6aea
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb"}: {}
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
                f:cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: {}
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
                    f:initialDelaySeconds: {}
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
              f:nodeSelector: {}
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
      time: "2026-12-31T07:35:44Z"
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
      time: "2026-12-31T07:35:44Z"
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest
      uid: a12d5bfb-8215-48b7-ac12-06e1aeb9e5fb
    resourceVersion: "644"
    uid: c148db08-17be-46d6-bf37-a421dbe794bc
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
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: ee5ce0474829f478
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
            value: http://127.0.0.1:39031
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
            initialDelaySeconds: 10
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
        nodeSelector:
          kubernetes.io/os: linux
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
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T07:35:44Z"
      lastUpdateTime: "2026-12-31T07:35:44Z"
      message: ReplicaSet "networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-marker-so-that-both-end-in-a-digest-6bc69896b9"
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
      netbird.io/applied: 24990700e73a1dfc
    creationTimestamp: "2026-12-31T07:35:44Z"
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
            k:{"uid":"3ac18402-8025-4327-b1d2-2506c0d6f639"}: {}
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
                f:cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: {}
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
                    f:initialDelaySeconds: {}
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
              f:nodeSelector: {}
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
      time: "2026-12-31T07:35:44Z"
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
      time: "2026-12-31T07:35:45Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
    resourceVersion: "700"
    uid: 8d930ca1-db75-418b-91f0-356dddc06b1a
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
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: 0da9016a5a3ea83e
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
            value: http://127.0.0.1:39031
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
            initialDelaySeconds: 10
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
        nodeSelector:
          kubernetes.io/os: linux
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
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      lastUpdateTime: "2026-12-31T07:35:45Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      lastUpdateTime: "2026-12-31T07:35:45Z"
      message: ReplicaSet "networkrouter-prod-696869b4c5" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      netbird.io/applied: 7b8a27035fa69dbb
    creationTimestamp: "2026-12-31T07:35:44Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: virtual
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
            k:{"uid":"f9c66b19-7a8d-4ee5-b855-7de71820ada7"}: {}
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
                f:cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: {}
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
                    f:initialDelaySeconds: {}
                    f:periodSeconds: {}
                    f:timeoutSeconds: {}
                  f:resources:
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
              f:nodeSelector: {}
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
      time: "2026-12-31T07:35:44Z"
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
      time: "2026-12-31T07:35:45Z"
    name: networkrouter-virtual
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: virtual
      uid: f9c66b19-7a8d-4ee5-b855-7de71820ada7
    resourceVersion: "697"
    uid: 7dc5a3a7-9361-4e2a-89f1-d49515987047
  spec:
    minReadySeconds: 15
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/instance: virtual
        app.kubernetes.io/name: networkrouter
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: netbird-lib
          netbird.io/ca-hash: 965352adba9a10cd
          netbird.io/groups-hash: 51de3486fc825550
        labels:
          app.kubernetes.io/instance: virtual
          app.kubernetes.io/name: networkrouter
          team: platform
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/instance: virtual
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
                name: setup-key-networkrouter-virtual
          - name: NB_MANAGEMENT_URL
            value: http://127.0.0.1:39031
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
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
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
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: virtual
              app.kubernetes.io/name: networkrouter
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: virtual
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
            secretName: networkrouter-virtual-ca
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      lastUpdateTime: "2026-12-31T07:35:45Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T07:35:45Z"
      lastUpdateTime: "2026-12-31T07:35:45Z"
      message: ReplicaSet "networkrouter-virtual-c96fb7696" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      netbird.io/applied: 40b39e9b63436ecf
    creationTimestamp: "2026-12-31T07:35:45Z"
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
            k:{"uid":"3ac18402-8025-4327-b1d2-2506c0d6f639"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
          f:unhealthyPodEvictionPolicy: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:45Z"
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
      time: "2026-12-31T07:35:45Z"
    name: networkrouter-prod
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: NetworkRouter
      name: prod
      uid: 3ac18402-8025-4327-b1d2-2506c0d6f639
    resourceVersion: "691"
    uid: 436c0672-dd66-417f-a702-8a46d61ee9a2
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/instance: prod
        app.kubernetes.io/name: networkrouter
    unhealthyPodEvictionPolicy: AlwaysAllow
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T07:35:45Z"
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
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      netbird.io/applied: b6ee25183c485112
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:rules: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "402"
    uid: 7eaf16b2-0d0d-4969-bdee-a8444a3019d4
  rules:
  - apiGroups:
    - ""
    resourceNames:
    - clusterproxy-api
    resources:
    - secrets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - clusterproxy-api-requests
    resources:
    - secrets
    verbs:
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      netbird.io/applied: 623f631a7d94eb61
    creationTimestamp: "2026-12-31T07:35:42Z"
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      team: platform
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:netbird.io/applied: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"3a7a0762-04fd-4636-b6e2-ab290ffa7088"}: {}
        f:roleRef: {}
        f:subjects: {}
      manager: netbird-operator
      operation: Apply
      time: "2026-12-31T07:35:42Z"
    name: clusterproxy-api
    namespace: vpn
    ownerReferences:
    - apiVersion: netbird.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ClusterProxy
      name: api
      uid: 3a7a0762-04fd-4636-b6e2-ab290ffa7088
    resourceVersion: "403"
    uid: 8412db41-ff79-44fb-9150-120dcac44d67
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: clusterproxy-api
  subjects:
  - kind: ServiceAccount
    name: default
    namespace: vpn
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.1
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: stand-in
    targetRef:
      kind: Pod
      name: networkegress-virtual-dbd8c4676-g6tmq
      namespace: vpn
      uid: 7e494e19-d4fd-4ee6-8867-841938ae6502
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-31T07:35:43Z"
    generation: 2
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io
      kubernetes.io/service-name: mail
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: discovery.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:addressType: {}
        f:endpoints: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:endpointslice.kubernetes.io/managed-by: {}
            f:kubernetes.io/service-name: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"1b2c3a22-ccf8-4489-9d3e-bcb095065b62"}: {}
        f:ports: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: networkegress-mail-ipv4
    namespace: blog
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: mail
      uid: 1b2c3a22-ccf8-4489-9d3e-bcb095065b62
    resourceVersion: "632"
    uid: 7b0c0bee-8e1e-4d25-b896-e9fef02302a8
  ports:
  - name: smtp
    port: 24639
    protocol: TCP
- addressType: IPv6
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-31T07:35:43Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io
      kubernetes.io/service-name: mail
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: discovery.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:addressType: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:endpointslice.kubernetes.io/managed-by: {}
            f:kubernetes.io/service-name: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"1b2c3a22-ccf8-4489-9d3e-bcb095065b62"}: {}
        f:ports: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: networkegress-mail-ipv6
    namespace: blog
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: mail
      uid: 1b2c3a22-ccf8-4489-9d3e-bcb095065b62
    resourceVersion: "462"
    uid: dbc2b28d-e644-4062-a4eb-401bb7229247
  ports:
  - name: smtp
    port: 24639
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.1
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: stand-in
    targetRef:
      kind: Pod
      name: networkegress-virtual-dbd8c4676-g6tmq
      namespace: vpn
      uid: 7e494e19-d4fd-4ee6-8867-841938ae6502
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-31T07:35:43Z"
    generation: 2
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io
      kubernetes.io/service-name: ledger
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: discovery.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:addressType: {}
        f:endpoints: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:endpointslice.kubernetes.io/managed-by: {}
            f:kubernetes.io/service-name: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"16ade34c-2c70-4bca-99b2-f1e9dab53bf3"}: {}
        f:ports: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:44Z"
    name: networkegress-ledger-ipv4
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: ledger
      uid: 16ade34c-2c70-4bca-99b2-f1e9dab53bf3
    resourceVersion: "634"
    uid: df231b82-2023-47b0-9733-5ee8e68bc806
  ports:
  - name: sql
    port: 25912
    protocol: TCP
  - name: syslog
    port: 22970
    protocol: UDP
- addressType: IPv6
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-31T07:35:43Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      endpointslice.kubernetes.io/managed-by: netbird-operator.netbird.io
      kubernetes.io/service-name: ledger
      netbird.io/egress-router-name: virtual
      netbird.io/egress-router-namespace: vpn
      team: platform
    managedFields:
    - apiVersion: discovery.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:addressType: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:endpointslice.kubernetes.io/managed-by: {}
            f:kubernetes.io/service-name: {}
            f:netbird.io/egress-router-name: {}
            f:netbird.io/egress-router-namespace: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"16ade34c-2c70-4bca-99b2-f1e9dab53bf3"}: {}
        f:ports: {}
      manager: netbird-operator
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: networkegress-ledger-ipv6
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Service
      name: ledger
      uid: 16ade34c-2c70-4bca-99b2-f1e9dab53bf3
    resourceVersion: "463"
    uid: e2870256-dd5e-430d-bb01-dec5ab492a8e
  ports:
  - name: sql
    port: 25912
    protocol: TCP
  - name: syslog
    port: 22970
    protocol: UDP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-31T07:35:43Z"
    creationTimestamp: "2026-12-31T07:35:43Z"
    generateName: networkresource-cache-
    generation: 1
    labels:
      app.kubernetes.io/managed-by: netbird-operator
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: networkresource-cache
      team: platform
    managedFields:
    - apiVersion: discovery.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:addressType: {}
        f:metadata:
          f:annotations:
            .: {}
            f:endpoints.kubernetes.io/last-change-trigger-time: {}
          f:generateName: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:endpointslice.kubernetes.io/managed-by: {}
            f:kubernetes.io/service-name: {}
            f:team: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"3a2ed53c-0c08-45eb-8ed6-7a52f39d64bd"}: {}
      manager: kube-controller-manager
      operation: Update
      time: "2026-12-31T07:35:43Z"
    name: networkresource-cache-nrzlk
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: networkresource-cache
      uid: 3a2ed53c-0c08-45eb-8ed6-7a52f39d64bd
    resourceVersion: "471"
    uid: ffe6d0ef-fa1a-49ed-9487-123f870f7827
  ports: null
managementURL: http://127.0.0.1:39031
netbird:
  Groups:
  - id: ddsj7jg3bevju0000010
    issued: api
    name: All
    peers: []
  - id: ddsj7jg3bevju0000040
    issued: api
    name: devs
    peers: []
  - id: ddsj7jg3bevju0000050
    issued: api
    name: support
    peers: []
  - id: ddsj7jg3bevju0000060
    issued: api
    name: shop-admins
    peers: []
  - id: ddsj7jg3bevju0000070
    issued: api
    name: servers
    peers: []
  - id: ddsj7jg3bevju00000pg
    issued: api
    name: shop-backends
    peers: []
    resources:
    - id: ddsj7jg3bevju0000160
      type: host
    - id: ddsj7jg3bevju0000170
      type: host
  - id: ddsj7jg3bevju00001h0
    issued: api
    name: gateways
    peers: []
  - id: ddsj7jg3bevju00001lg
    issued: api
    name: networkegress-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/egress]
    peers: []
  - id: ddsj7jg3bevju00001mg
    issued: api
    name: clusterproxy-api [netbird-operator/v1 prod-eu/ClusterProxy/vpn/api/peers]
    peers: []
  - id: ddsj7jg3bevju000029g
    issued: api
    name: networkrouter-a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073
      [netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/peers]
    peers: []
  - id: ddsj7jg3bevju00002e0
    issued: api
    name: networkrouter-prod [netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/peers]
    peers: []
  - id: ddsj7jg3bevju00002h0
    issued: api
    name: networkrouter-virtual [netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/peers]
    peers: []
  Networks:
  - description: '[netbird-operator/v1 prod-eu/NetworkRouter/vpn/a-router-whose-name-is-too-long-for-a-label-and-for-a-m~94cba5ef0a944d5574771073/network
      installation=837b168af63012a2]'
    id: ddsj7jg3bevju00000vg
    name: office
    policies:
    - ddsj7jg3bevju00002mg
    resources:
    - ddsj7jg3bevju00001tg
    routers:
    - ddsj7jg3bevju00002og
    routing_peers_count: 1
  - description: '[netbird-operator/v1 prod-eu/NetworkRouter/vpn/prod/network installation=837b168af63012a2]'
    id: ddsj7jg3bevju000012g
    name: prod
    policies:
    - ddsj7jg3bevju00000tg
    - ddsj7jg3bevju00000ug
    - ddsj7jg3bevju000010g
    - ddsj7jg3bevju00001ng
    - ddsj7jg3bevju00001og
    - ddsj7jg3bevju00001pg
    - ddsj7jg3bevju00001qg
    - ddsj7jg3bevju00001rg
    - ddsj7jg3bevju00001sg
    - ddsj7jg3bevju00001ug
    - ddsj7jg3bevju00001vg
    - ddsj7jg3bevju0000230
    - ddsj7jg3bevju0000250
    - ddsj7jg3bevju00002f0
    resources:
    - ddsj7jg3bevju0000160
    - ddsj7jg3bevju0000170
    - ddsj7jg3bevju0000180
    - ddsj7jg3bevju00001ig
    routers:
    - ddsj7jg3bevju00002qg
    routing_peers_count: 2
  - description: '[netbird-operator/v1 prod-eu/NetworkRouter/vpn/virtual/network installation=837b168af63012a2
      ranges=10.250.0.0%2F24]'
    id: ddsj7jg3bevju00001e0
    name: virtual
    resources:
    - ddsj7jg3bevju00002ig
    routers:
    - ddsj7jg3bevju00002sg
    routing_peers_count: 1
  Peers: null
  Policies:
  - description: This is a default rule that allows connections between all the resources
    enabled: true
    id: ddsj7jg3bevju000001g
    name: Default
    rules:
    - action: accept
      bidirectional: true
      description: This is a default rule that allows connections between all the
        resources
      destinations:
      - ddsj7jg3bevju0000010
      enabled: true
      name: Default
      protocol: all
      sources:
      - ddsj7jg3bevju0000010
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/blog/ssh/53a3ffe028d26482-tcp-ad3da5f90c7c2925]'
    enabled: true
    id: ddsj7jg3bevju00000k0
    name: 'prod-eu/blog/ssh: groups tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - ddsj7jg3bevju0000070
      enabled: true
      name: 'prod-eu/blog/ssh: groups tcp'
      ports:
      - "22"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000050
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-tcp-e8dd965f630ae90e]'
    enabled: true
    id: ddsj7jg3bevju00000tg
    name: 'prod-eu/shop/backends: groups tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - ddsj7jg3bevju00000pg
      enabled: true
      name: 'prod-eu/shop/backends: groups tcp'
      ports:
      - "5432"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-udp-9dfd1083df50e365]'
    enabled: true
    id: ddsj7jg3bevju00000ug
    name: 'prod-eu/shop/backends: groups udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - ddsj7jg3bevju00000pg
      enabled: true
      name: 'prod-eu/shop/backends: groups udp'
      port_ranges:
      - end: 6100
        start: 6000
      protocol: udp
      sources:
      - ddsj7jg3bevju0000040
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/53a3ffe028d26482-tcp-e70c2bc733e0ccba]'
    enabled: true
    id: ddsj7jg3bevju000010g
    name: 'prod-eu/shop/backends: groups tcp'
    rules:
    - action: accept
      bidirectional: true
      description: ""
      destinations:
      - ddsj7jg3bevju00000pg
      enabled: true
      name: 'prod-eu/shop/backends: groups tcp'
      ports:
      - "22"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000060
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: ddsj7jg3bevju00001ng
    name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000160
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
      ports:
      - "443"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-udp-9ba1f2f74f528fb7]'
    enabled: true
    id: ddsj7jg3bevju00001og
    name: 'prod-eu/shop/networkresource-web: web (ipv4) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000160
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) udp'
      ports:
      - "443"
      protocol: udp
      sources:
      - ddsj7jg3bevju0000040
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-tcp-9ba1f2f74f528fb7]'
    enabled: true
    id: ddsj7jg3bevju00001pg
    name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000170
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
      ports:
      - "443"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-udp-9ba1f2f74f528fb7]'
    enabled: true
    id: ddsj7jg3bevju00001qg
    name: 'prod-eu/shop/networkresource-web: web (ipv6) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000170
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) udp'
      ports:
      - "443"
      protocol: udp
      sources:
      - ddsj7jg3bevju0000040
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-tcp-f018325d684f5162]'
    enabled: true
    id: ddsj7jg3bevju00001rg
    name: 'prod-eu/shop/networkresource-web: web (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000160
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
      - ddsj7jg3bevju0000050
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/1f51e7aadda0e66e-icmp-327e39cf3e1e6d3c]'
    enabled: true
    id: ddsj7jg3bevju00001sg
    name: 'prod-eu/shop/networkresource-web: web (ipv4) icmp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000160
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv4) icmp'
      protocol: icmp
      sources:
      - ddsj7jg3bevju0000050
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-tcp-f018325d684f5162]'
    enabled: true
    id: ddsj7jg3bevju00001ug
    name: 'prod-eu/shop/networkresource-web: web (ipv6) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000170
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
      - ddsj7jg3bevju0000050
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-web/08909531d0488717-icmp-327e39cf3e1e6d3c]'
    enabled: true
    id: ddsj7jg3bevju00001vg
    name: 'prod-eu/shop/networkresource-web: web (ipv6) icmp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000170
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-web: web (ipv6) icmp'
      protocol: icmp
      sources:
      - ddsj7jg3bevju0000050
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/d76d115cc8adcf31-tcp-16dfc4c640ab196b]'
    enabled: true
    id: ddsj7jg3bevju0000230
    name: 'prod-eu/shop/backends: db (domain) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000180
        type: domain
      enabled: true
      name: 'prod-eu/shop/backends: db (domain) tcp'
      ports:
      - "5432"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/backends/d76d115cc8adcf31-udp-fbc91f14d332bb3c]'
    enabled: true
    id: ddsj7jg3bevju0000250
    name: 'prod-eu/shop/backends: db (domain) udp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju0000180
        type: domain
      enabled: true
      name: 'prod-eu/shop/backends: db (domain) udp'
      port_ranges:
      - end: 6100
        start: 6000
      protocol: udp
      sources:
      - ddsj7jg3bevju0000040
    source_posture_checks:
    - ddsj7jg3bevju00000a0
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/shop/networkresource-grafana/bf408a29741d6796-tcp-eb3d79749f734625]'
    enabled: true
    id: ddsj7jg3bevju00002f0
    name: 'prod-eu/shop/networkresource-grafana: grafana (ipv4) tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju00001ig
        type: host
      enabled: true
      name: 'prod-eu/shop/networkresource-grafana: grafana (ipv4) tcp'
      ports:
      - "80"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
      - ddsj7jg3bevju0000050
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/vpn/clusterproxy-api/53a3ffe028d26482-tcp-30cd17c7ed07af46]'
    enabled: true
    id: ddsj7jg3bevju00002g0
    name: 'prod-eu/vpn/clusterproxy-api: groups tcp'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinations:
      - ddsj7jg3bevju00001mg
      enabled: true
      name: 'prod-eu/vpn/clusterproxy-api: groups tcp'
      ports:
      - "443"
      protocol: tcp
      sources:
      - ddsj7jg3bevju0000040
  - description: '[netbird-operator/v1 prod-eu/AccessPolicy/vpn/networkresource-nodes/2b6e01c0b6561ed7-all-ec79ac3d01205319]'
    enabled: true
    id: ddsj7jg3bevju00002mg
    name: 'prod-eu/vpn/networkresource-nodes: nodes (ipv4) all'
    rules:
    - action: accept
      bidirectional: false
      description: ""
      destinationResource:
        id: ddsj7jg3bevju00001tg
        type: subnet
      enabled: true
      name: 'prod-eu/vpn/networkresource-nodes: nodes (ipv4) all'
      protocol: all
      sources:
      - ddsj7jg3bevju0000050
  PostureChecks:
  - checks:
      nb_version_check:
        min_version: 0.60.0
    description: ""
    id: ddsj7jg3bevju00000a0
    name: managed-laptops
  Resources:
  - address: 10.96.84.215/32
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/web/ipv4 dns=*.shop~corp.example.internal,shop~corp.example.internal,web.shop~prod.example.internal,wiki~prod.example.internal]'
    enabled: true
    groups:
    - ddsj7jg3bevju00000pg
    id: ddsj7jg3bevju0000160
    name: prod-eu/shop/web
    type: host
  - address: fd00:10:96::1afb/128
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/web/ipv6 dns=*.shop~corp.example.internal,shop~corp.example.internal,web.shop~prod.example.internal,wiki~prod.example.internal]'
    enabled: true
    groups:
    - ddsj7jg3bevju00000pg
    id: ddsj7jg3bevju0000170
    name: prod-eu/shop/web (ipv6)
    type: host
  - address: db.shop.svc.cluster.local
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/db/domain dns=db.shop~prod.example.internal]'
    enabled: true
    groups: []
    id: ddsj7jg3bevju0000180
    name: Orders database
    type: domain
  - address: 10.96.120.107/32
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/grafana/ipv4 dns=grafana.shop~prod.example.internal,graphs~prod.example.internal]'
    enabled: true
    groups: []
    id: ddsj7jg3bevju00001ig
    name: prod-eu/shop/grafana
    type: host
  - address: 10.0.16.0/20
    description: '[netbird-operator/v1 prod-eu/NetworkResource/vpn/nodes/ipv4]'
    enabled: true
    groups: []
    id: ddsj7jg3bevju00001tg
    name: prod-eu/vpn/nodes
    type: subnet
  - address: 10.250.0.1/32
    description: '[netbird-operator/v1 prod-eu/NetworkResource/shop/cache/ipv4 virtual=10.250.0.1
      service=cache]'
    enabled: true
    groups: []
    id: ddsj7jg3bevju00002ig
    name: prod-eu/shop/cache
    type: host
  Routers:
  - enabled: true
    id: ddsj7jg3bevju00002og
    masquerade: true
    metric: 100
    peer_groups:
    - ddsj7jg3bevju000029g
  - enabled: true
    id: ddsj7jg3bevju00002qg
    masquerade: true
    metric: 9999
    peer_groups:
    - ddsj7jg3bevju00002e0
  - enabled: true
    id: ddsj7jg3bevju00002sg
    masquerade: true
    metric: 9999
    peer_groups:
    - ddsj7jg3bevju00002h0
  SetupKeys:
  - allow_extra_dns_labels: true
    auto_groups:
    - ddsj7jg3bevju00000pg
    ephemeral: true
    expires: "2076-12-18T07:35:43.105086996Z"
    id: ddsj7jg3bevju00000mg
    key: B756B****
    name: build "runners" [netbird-operator/v1 prod-eu/SetupKey/shop/limited/1-labels
      for=314d8e99dedad478 at=1798702543]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 5
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - ddsj7jg3bevju0000070
    ephemeral: false
    id: ddsj7jg3bevju00000og
    key: 10388****
    name: hosts [netbird-operator/v1 prod-eu/SetupKey/blog/hosts/1 for=b3c3b8f4dfa61ef3]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - ddsj7jg3bevju00000pg
    ephemeral: false
    expires: "2071-12-20T07:35:43.24517378Z"
    id: ddsj7jg3bevju0000140
    key: 1127E****
    name: renewed [netbird-operator/v1 prod-eu/SetupKey/shop/renewed/1 for=bdddab4cc03daca3
      at=820395345]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - ddsj7jg3bevju00001lg
    ephemeral: true
    id: ddsj7jg3bevju00002l0
    key: 31FC6****
    name: networkegress-virtual [netbird-operator/v1 prod-eu/SetupKey/vpn/networkegress-virtual/1
      for=4df6106951829075]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    used_times: 1
    valid: true
  - allow_extra_dns_labels: true
    auto_groups:
    - ddsj7jg3bevju00001mg
    ephemeral: true
    id: ddsj7jg3bevju00002ng
    key: F1087****
    name: clusterproxy-api [netbird-operator/v1 prod-eu/SetupKey/vpn/clusterproxy-api/1-labels
      for=35e9bba7e53bfb1c]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    used_times: 1
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - ddsj7jg3bevju000029g
    ephemeral: true
    id: ddsj7jg3bevju00002pg
    key: 0E8EA****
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
    - ddsj7jg3bevju00002h0
    ephemeral: true
    id: ddsj7jg3bevju00002rg
    key: 2E644****
    name: networkrouter-virtual [netbird-operator/v1 prod-eu/SetupKey/vpn/networkrouter-virtual/1
      for=c5c6bd118daa961d]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    used_times: 1
    valid: true
  - allow_extra_dns_labels: false
    auto_groups:
    - ddsj7jg3bevju00001h0
    - ddsj7jg3bevju00002e0
    ephemeral: true
    id: ddsj7jg3bevju00002tg
    key: 44D2B****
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
    - ddsj7jg3bevju00000pg
    ephemeral: false
    expires: "2071-12-20T07:35:46.75248581Z"
    id: ddsj7jg3bevju00003rg
    key: F7FE5****
    name: renewed [netbird-operator/v1 prod-eu/SetupKey/shop/renewed/2 for=bdddab4cc03daca3
      at=1798702547 renews=ddsj7jg3bevju0000140]
    revoked: false
    state: valid
    type: reusable
    usage_limit: 0
    valid: true
  Zones:
  - distribution_groups:
    - ddsj7jg3bevju0000040
    domain: corp.example.internal
    enable_search_domain: false
    enabled: true
    id: ddsj7jg3bevju00000b0
    name: Office
    records:
    - content: 10.0.48.1
      id: ddsj7jg3bevju00000c0
      name: printer.corp.example.internal
      ttl: 300
      type: A
    - content: 10.0.48.2
      id: ddsj7jg3bevju00000lg
      name: scanner.corp.example.internal
      ttl: 300
      type: A
    - content: 10.96.84.215
      id: ddsj7jg3bevju00001f0
      name: shop.corp.example.internal
      ttl: 300
      type: A
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001g0
      name: shop.corp.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.84.215
      id: ddsj7jg3bevju00002bg
      name: '*.shop.corp.example.internal'
      ttl: 300
      type: A
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00002cg
      name: '*.shop.corp.example.internal'
      ttl: 300
      type: AAAA
  - distribution_groups:
    - ddsj7jg3bevju0000010
    domain: prod.example.internal
    enable_search_domain: true
    enabled: true
    id: ddsj7jg3bevju00000ng
    name: prod.example.internal [netbird-operator/v1 prod-eu/DNSZone/vpn/owned/zone]
    records:
    - content: db.example.com
      id: ddsj7jg3bevju00000qg
      name: db.prod.example.internal
      ttl: 300
      type: CNAME
    - content: 10.0.32.10
      id: ddsj7jg3bevju00000rg
      name: '*.apps.prod.example.internal'
      ttl: 60
      type: A
    - content: fd00::10
      id: ddsj7jg3bevju00000sg
      name: prod.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.84.215
      id: ddsj7jg3bevju0000190
      name: web.shop.prod.example.internal
      ttl: 300
      type: A
    - content: db.shop.svc.cluster.local
      id: ddsj7jg3bevju00001a0
      name: db.shop.prod.example.internal
      ttl: 300
      type: CNAME
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001b0
      name: web.shop.prod.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.84.215
      id: ddsj7jg3bevju00001c0
      name: wiki.prod.example.internal
      ttl: 300
      type: A
    - content: fd00:10:96::1afb
      id: ddsj7jg3bevju00001d0
      name: wiki.prod.example.internal
      ttl: 300
      type: AAAA
    - content: 10.96.120.107
      id: ddsj7jg3bevju00001jg
      name: grafana.shop.prod.example.internal
      ttl: 300
      type: A
    - content: 10.96.120.107
      id: ddsj7jg3bevju00001kg
      name: graphs.prod.example.internal
      ttl: 300
      type: A
netbirdAfterDeletion:
  Groups:
  - id: ddsj7jg3bevju0000010
    issued: api
    name: All
    peers: []
  - id: ddsj7jg3bevju0000040
    issued: api
    name: devs
    peers: []
  - id: ddsj7jg3bevju0000050
    issued: api
    name: support
    peers: []
  - id: ddsj7jg3bevju0000070
    issued: api
    name: servers
    peers: []
  - id: ddsj7jg3bevju00001h0
    issued: api
    name: gateways
    peers: []
  Networks: []
  Peers: null
  Policies:
  - description: This is a default rule that allows connections between all the resources
    enabled: true
    id: ddsj7jg3bevju000001g
    name: Default
    rules:
    - action: accept
      bidirectional: true
      description: This is a default rule that allows connections between all the
        resources
      destinations:
      - ddsj7jg3bevju0000010
      enabled: true
      name: Default
      protocol: all
      sources:
      - ddsj7jg3bevju0000010
  PostureChecks:
  - checks:
      nb_version_check:
        min_version: 0.60.0
    description: ""
    id: ddsj7jg3bevju00000a0
    name: managed-laptops
  Resources: []
  Routers: []
  SetupKeys: []
  Zones:
  - distribution_groups:
    - ddsj7jg3bevju0000040
    domain: corp.example.internal
    enable_search_domain: false
    enabled: true
    id: ddsj7jg3bevju00000b0
    name: Office
    records:
    - content: 10.0.48.1
      id: ddsj7jg3bevju00000c0
      name: printer.corp.example.internal
      ttl: 300
      type: A
proxyServices:
- auth:
    bearer_auth:
      distribution_groups:
      - ddsj7jg3bevju0000040
      enabled: true
  domain: shop.proxy.example.internal
  enabled: true
  id: ddsj7jg3bevju00002ag
  name: shop.proxy.example.internal [netbird-operator/v1 prod-eu/PublishedRoute/shop/shop/http]
  pass_host_header: true
  private: false
  targets:
  - enabled: true
    port: 80
    protocol: http
    target_id: ddsj7jg3bevju00001ig
    target_type: host
