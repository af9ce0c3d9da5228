writes:
  - 'PublishedRoute vpn/web: revoke: delete service-1'
  - 'NetworkResource vpn/web: revoke: delete record-1'
  - 'NetworkResource vpn/web: revoke: delete resource-1'
conditions:
  PublishedRoute vpn/web:
    - 'Stalled=True RouteNotAccepted Gateway vpn/public is not accepted: a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
    - 'Ready=False RouteNotAccepted Gateway vpn/public is not accepted: a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - 'Accepted=False InvalidParameters a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
        - 'Programmed=False Invalid a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
      listeners:
        - attachedRoutes: 0
          conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - 'Programmed=False Invalid a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
  HTTPRoute vpn/web:
    status:
      parents:
        - conditions:
            - 'Accepted=False NoMatchingParent Gateway vpn/public is not accepted: a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
            - ResolvedRefs=True ResolvedRefs
            - 'Programmed=False NoMatchingParent Gateway vpn/public is not accepted: a Gateway of NetBird takes no parameters: remove spec.infrastructure.parametersRef'
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
  NetworkResource vpn/web: null
