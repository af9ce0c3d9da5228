conditions:
  NetworkRouter vpn/prod:
    - Reconciling=True NoConnectedPeers NetBird shows none of the pods as connected. Check their logs, and that they can reach http://127.0.0.1. If they are connected and not in their own group, restart Deployment networkrouter-prod
    - Ready=False NoConnectedPeers NetBird shows none of the pods as connected. Check their logs, and that they can reach http://127.0.0.1. If they are connected and not in their own group, restart Deployment networkrouter-prod
    - Synced=True Reconciled
children:
  Gateway vpn/public:
    status:
      conditions:
        - Accepted=True Accepted
        - Programmed=False Pending NetworkRouter vpn/prod has no connected peer
      listeners:
        - attachedRoutes: 1
          conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=False Pending NetworkRouter vpn/prod has no connected peer
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
