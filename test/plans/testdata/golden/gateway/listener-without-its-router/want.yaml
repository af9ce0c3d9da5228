conditions:
  NetworkResource vpn/web:
    - Reconciling=True RouterNotFound NetworkRouter vpn/lab does not exist. The resource stays with NetworkRouter vpn/prod meanwhile
    - Ready=False RouterNotFound NetworkRouter vpn/lab does not exist. The resource stays with NetworkRouter vpn/prod meanwhile
    - Reachable=False NoPolicy no policy reaches this resource, so nobody can use it. Add spec.access or an AccessPolicy
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True Accepted
        - Programmed=False Pending NetworkRouter vpn/lab does not exist. A listener is named after its router
      listeners:
        - attachedRoutes: 1
          conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False Pending NetworkRouter vpn/lab does not exist. A listener is named after its router
          name: lab
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
  HTTPRoute vpn/web:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - 'Programmed=False RouterNotFound NetworkResource vpn/web: NetworkRouter vpn/lab does not exist. The resource stays with NetworkRouter vpn/prod meanwhile'
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
  NetworkResource vpn/web:
    metadata:
      annotations:
        netbird.io/applied: 1d405ee56ef63c34
      finalizers:
        - finalizers.netbird.io/networkresource
      labels:
        app.kubernetes.io/managed-by: netbird-operator
        netbird.io/from-route: "true"
      ownerReferences:
        - apiVersion: v1
          controller: true
          kind: Service
          name: web
          uid: Service vpn/web
    spec:
      deletionPolicy: Delete
      networkRouterRef:
        name: lab
        namespace: vpn
      serviceRef:
        name: web
