writes:
  - 'NetworkRouter vpn/office: create network (office)'
  - 'NetworkRouter vpn/office: create entry (ops, metric 9999)'
conditions:
  NetworkEgress shop/db:
    - Stalled=True RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach pods, so it has no egress. Use a router that runs pods
    - Ready=False RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach pods, so it has no egress. Use a router that runs pods
    - Synced=True Reconciled
  NetworkResource shop/web:
    - Stalled=True RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach Service shop/web. Use a router that runs pods
    - Ready=False RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach Service shop/web. Use a router that runs pods
    - Reachable=False Withdrawn the resource is not routed
    - Synced=True Reconciled
  NetworkResource vpn/name:
    - Stalled=True RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach web.shop.svc.cluster.local. Use a router that runs pods
    - Ready=False RouterOutsideCluster NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach web.shop.svc.cluster.local. Use a router that runs pods
    - Reachable=False Withdrawn the resource is not routed
    - Synced=True Reconciled
  NetworkRouter vpn/office:
    - Reconciling=True NoConnectedPeers NetBird shows none of the 1 existing peers as connected. Check netbird status on them
    - Ready=False NoConnectedPeers NetBird shows none of the 1 existing peers as connected. Check netbird status on them
    - Synced=True Reconciled
notices:
  - 'Service shop/web: RouterOutsideCluster: NetworkResource shop/web: NetworkRouter vpn/office has existingPeers, which run outside the cluster and cannot reach Service shop/web. Use a router that runs pods'
children:
  NetworkResource shop/web:
    metadata:
      annotations:
        netbird.io/applied: 5e73aeebb0c33590
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-service: "true"
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: web
          uid: Service shop/web
    spec:
      deletionPolicy: Delete
      networkRouterRef:
        name: office
        namespace: vpn
      serviceRef:
        name: web
netbird:
  entry-2:
    enabled: true
    id: entry-2
    masquerade: true
    metric: 9999
    peer_groups:
      - id-ops
  network-2:
    HasPolicies: false
    ID: network-2
    description: '[netbird-operator/v1 east/NetworkRouter/vpn/office/network installation=first peers=id-ops]'
    name: office
