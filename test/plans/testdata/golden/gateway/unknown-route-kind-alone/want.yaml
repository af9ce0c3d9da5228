writes:
  - 'PublishedRoute vpn/web: revoke: delete service-1'
  - 'NetworkResource vpn/web: revoke: delete record-1'
  - 'NetworkResource vpn/web: revoke: delete resource-1'
conditions:
  PublishedRoute vpn/web:
    - Stalled=True RouteNotAccepted the allowedRoutes of listener prod takes no HTTPRoute
    - Ready=False RouteNotAccepted the allowedRoutes of listener prod takes no HTTPRoute
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True Accepted
        - 'Programmed=False Pending UDPRoute is not served: only HTTPRoute and TCPRoute are'
      listeners:
        - attachedRoutes: 0
          conditions:
            - Accepted=True Accepted
            - 'ResolvedRefs=False InvalidRouteKinds UDPRoute is not served: only HTTPRoute and TCPRoute are'
            - 'Programmed=False Invalid UDPRoute is not served: only HTTPRoute and TCPRoute are'
          name: prod
  HTTPRoute vpn/web:
    status:
      parents:
        - conditions:
            - Accepted=False NotAllowedByListeners the allowedRoutes of listener prod takes no HTTPRoute
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False NotAllowedByListeners the allowedRoutes of listener prod takes no HTTPRoute
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
  NetworkResource vpn/web: null
