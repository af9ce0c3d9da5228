writes:
  - 'NetworkRouter vpn/prod: update network-1 (prod)'
  - 'NetworkResource shop/web: update resource-1 (10.96.0.1/32, named web.shop)'
  - 'NetworkResource shop/web: revoke: update resource-1 (198.18.1.1/32, named web.shop)'
  - 'NetworkResource shop/web: revoke: update record-1 (web.shop.prod.internal A 198.18.1.1)'
conditions:
  NetworkResource shop/web:
    - Ready=True Reconciled 198.18.1.1 is routed by NetworkRouter vpn/prod
    - Reachable=True PolicyFound a policy reaches this resource
    - Synced=True Reconciled
children:
  Service shop/networkresource-web:
    metadata:
      annotations:
        netbird.io/applied: cf32e6d2ba977ca2
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: netbird.io/v1alpha1
          blockOwnerDeletion: true
          controller: true
          kind: NetworkResource
          name: web
          uid: NetworkResource shop/web
    spec:
      allocateLoadBalancerNodePorts: false
      clusterIP: 0.128.0.2
      clusterIPs:
        - 0.128.0.2
      ipFamilies:
        - IPv4
      loadBalancerClass: netbird.io/router
      ports:
        - name: https
          port: 443
          protocol: TCP
          targetPort: 443
        - name: dns
          port: 53
          protocol: UDP
          targetPort: 53
      selector:
        app: web
      sessionAffinity: None
      type: LoadBalancer
    status:
      loadBalancer:
        ingress:
          - ip: 198.18.1.1
            ipMode: VIP
netbird:
  network-1:
    HasPolicies: false
    ID: network-1
    description: '[netbird-operator/v1 east/NetworkRouter/vpn/prod/network installation=first ranges=198.18.1.0%2F24]'
    name: prod
  record-1:
    ZoneID: zone-1
    content: 198.18.1.1
    id: record-1
    name: web.shop.prod.internal
    ttl: 300
    type: A
  resource-1:
    address: 198.18.1.1/32
    description: '[netbird-operator/v1 east/NetworkResource/shop/web/ipv4 virtual=198.18.1.1 service=web dns=web.shop~prod.internal]'
    enabled: true
    groups: []
    id: resource-1
    name: east/shop/web
    type: host
