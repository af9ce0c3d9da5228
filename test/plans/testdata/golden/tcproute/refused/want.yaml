children:
  Gateway vpn/private:
    status:
      conditions:
        - Accepted=True ListenersNotValid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
        - Programmed=True Programmed
      listeners:
        - attachedRoutes: 2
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
  TCPRoute shop/gone:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=False BackendNotFound Service shop/gone does not exist
            - Programmed=False BackendNotFound Service shop/gone does not exist
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: private
            namespace: vpn
  TCPRoute shop/not-granted:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=False RefNotPermitted no ReferenceGrant in namespace other lets this route use Service db
            - Programmed=False RefNotPermitted no ReferenceGrant in namespace other lets this route use Service db
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: private
            namespace: vpn
  TCPRoute shop/on-http:
    status:
      parents:
        - conditions:
            - Accepted=False NotAllowedByListeners listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False NotAllowedByListeners listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: private
            namespace: vpn
            sectionName: http
