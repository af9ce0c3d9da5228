children:
  GatewayClass /netbird-other:
    status:
      conditions:
        - Accepted=False Unsupported a GatewayClass of this controller must be named netbird-public or netbird-private
  GatewayClass /netbird-public:
    status:
      conditions:
        - 'Accepted=False InvalidParameters GatewayClass netbird-public takes no parameters: remove parametersRef'
