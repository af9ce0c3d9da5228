groups:
  - name: netbird-routers
    rules:
      - alert: NetBirdRouterAgentDown
        expr: min by (namespace, pod) (up{job="netbird/netbird-operator"}) == 0 or min by (namespace, pod) (netbird_router_has_table{job="netbird/netbird-operator"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The agent of routing pod {{ $labels.namespace }}/{{ $labels.pod }} does not answer, or lacks its table.
          description: Traffic goes on, but connections through that pod can outlast their access. The router's warnings say more.
      - alert: NetBirdRouterCutOff
        expr: min by (namespace, pod) (netbird_router_reaches_cluster{job="netbird/netbird-operator"}) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Routing pod {{ $labels.namespace }}/{{ $labels.pod }} cannot reach the cluster.
          description: Laptops use the router's other pods, if any can. Check the network of its node.
      - alert: NetBirdResourceNotAnswering
        expr: |-
          sum by (namespace, router, resource) (increase(netbird_router_unanswered_total{job="netbird/netbird-operator", resource!=""}[10m])) >= 3
          unless sum by (namespace, router, resource) (increase(netbird_router_bytes_total{job="netbird/netbird-operator", direction="received"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Connections to {{ $labels.resource }} get no answer.
          description: They leave the routing pods. Look for a NetworkPolicy or a firewall, with kubectl netbird why.
      - alert: NetBirdConnectionLogIncomplete
        expr: sum by (namespace, router) (increase(netbird_router_log_dropped_total{job="netbird/netbird-operator"}[15m])) > 0
        labels: {severity: info}
        annotations:
          summary: The connection log of router {{ $labels.namespace }}/{{ $labels.router }} has left connections out.
          description: Its lines with the event dropped say whose they were.
