children:
  GatewayClass /netbird-public:
    metadata: {}
    spec:
      controllerName: gateway.netbird.io/controller
    status:
      conditions:
        - lastTransitionTime: "2030-01-01T00:00:00Z"
          message: ""
          observedGeneration: 1
          reason: Accepted
          status: "True"
          type: Accepted
