children:
  GatewayClass /netbird-public:
    status:
      conditions:
        - Accepted=True Accepted
