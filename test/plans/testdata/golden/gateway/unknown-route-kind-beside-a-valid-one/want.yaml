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
            - 'ResolvedRefs=False InvalidRouteKinds UDPRoute is not served: only HTTPRoute and TCPRoute are'
            - Programmed=True Programmed
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
