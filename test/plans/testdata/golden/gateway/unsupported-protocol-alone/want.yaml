writes:
  - 'PublishedRoute vpn/web: revoke: delete service-1'
  - 'NetworkResource vpn/web: revoke: delete record-1'
  - 'NetworkResource vpn/web: revoke: delete resource-1'
conditions:
  PublishedRoute vpn/web:
    - Stalled=True RouteNotAccepted listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
    - Ready=False RouteNotAccepted listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=False ListenersNotValid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
        - Programmed=False Invalid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
      listeners:
        - attachedRoutes: 0
          conditions:
            - Accepted=False UnsupportedProtocol listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False Invalid listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
          name: http
  HTTPRoute vpn/web:
    status:
      parents:
        - conditions:
            - Accepted=False NotAllowedByListeners listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False NotAllowedByListeners listener http has the protocol HTTP. Write gateway.netbird.io/NetworkRouter, and name the listener after a NetworkRouter in its namespace
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
  NetworkResource vpn/web: null
