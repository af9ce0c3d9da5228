children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True Accepted
        - Programmed=True Programmed
      listeners:
        - attachedRoutes: 1
          conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=True Programmed
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
