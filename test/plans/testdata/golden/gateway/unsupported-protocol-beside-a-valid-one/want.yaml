children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True ListenersNotValid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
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
        - attachedRoutes: 0
          conditions:
            - Accepted=False UnsupportedProtocol listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False Invalid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
          name: http
