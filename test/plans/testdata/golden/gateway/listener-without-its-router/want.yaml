children:
  Gateway vpn/public:
    metadata: {}
    spec:
      gatewayClassName: netbird-public
      listeners:
        - name: prod
          port: 1
          protocol: gateway.netbird.io/NetworkRouter
        - name: edge
          port: 2
          protocol: gateway.netbird.io/NetworkRouter
    status:
      conditions:
        - lastTransitionTime: "2030-01-01T00:00:00Z"
          message: ""
          observedGeneration: 1
          reason: Accepted
          status: "True"
          type: Accepted
        - lastTransitionTime: "2030-01-01T00:00:00Z"
          message: NetworkRouter vpn/edge does not exist. A listener is named after its router
          observedGeneration: 1
          reason: Pending
          status: "False"
          type: Programmed
      listeners:
        - attachedRoutes: 0
          conditions:
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Accepted
              status: "True"
              type: Accepted
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: ResolvedRefs
              status: "True"
              type: ResolvedRefs
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Programmed
              status: "True"
              type: Programmed
          name: prod
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
        - attachedRoutes: 0
          conditions:
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: Accepted
              status: "True"
              type: Accepted
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: ""
              observedGeneration: 1
              reason: ResolvedRefs
              status: "True"
              type: ResolvedRefs
            - lastTransitionTime: "2030-01-01T00:00:00Z"
              message: NetworkRouter vpn/edge does not exist. A listener is named after its router
              observedGeneration: 1
              reason: Pending
              status: "False"
              type: Programmed
          name: edge
          supportedKinds:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
            - group: gateway.networking.k8s.io
              kind: TCPRoute
