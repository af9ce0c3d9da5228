conditions:
  PublishedRoute shop/site:
    - Stalled=True RejectedByNetBird NetBird has terminated the service of site.proxy.example, and takes no change to it. Ask NetBird why, or take the hostname out of the route
    - Ready=False RejectedByNetBird NetBird has terminated the service of site.proxy.example, and takes no change to it. Ask NetBird why, or take the hostname out of the route
    - Synced=True Reconciled
children:
  HTTPRoute shop/site:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - 'Programmed=False RejectedByNetBird PublishedRoute site: NetBird has terminated the service of site.proxy.example, and takes no change to it. Ask NetBird why, or take the hostname out of the route'
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
            namespace: vpn
  PublishedRoute shop/site:
    metadata:
      annotations:
        netbird.io/applied: aebbc31535406cf7
      finalizers:
        - finalizers.netbird.io/publishedroute
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: gateway.networking.k8s.io/v1
          controller: true
          kind: HTTPRoute
          name: site
          uid: HTTPRoute shop/site
    spec:
      deletionPolicy: Delete
      revision: cda7336ba11136f7
