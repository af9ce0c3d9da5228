groups:
  - name: netbird-operator
    rules:
      - alert: NetBirdOperatorDown
        expr: absent(up{job="netbird-operator-metrics"} == 1)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No replica of the NetBird operator is running.
          description: Routers keep routing, but access that expires or is withdrawn stays open.
      - alert: NetBirdOperatorNotSyncing
        # With no objects there is nothing to read from NetBird.
        expr: |-
          time() - max(netbird_operator_last_sync_timestamp_seconds{job="netbird-operator-metrics"}) > 600
          and sum(netbird_operator_objects{job="netbird-operator-metrics"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The operator has not read NetBird for ten minutes.
          description: The Synced condition of any of its objects gives the cause.
      - alert: NetBirdTokenExpiring
        expr: min(netbird_operator_token_expiry_timestamp_seconds{job="netbird-operator-metrics"}) - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: The operator's NetBird token ends within 30 days.
          description: From then on, the operator can take no access away in NetBird. Put a new token in its Secret.
      - alert: NetBirdRequestsFailing
        expr: |-
          sum(rate(netbird_operator_api_requests_total{job="netbird-operator-metrics", status=~"error|401|403|429|5.."}[10m]))
          / sum(rate(netbird_operator_api_requests_total{job="netbird-operator-metrics"}[10m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the operator's requests to NetBird fail."
          description: Check the server and the token. For status 429, lower netbirdAPI.rateLimit.
      - alert: NetBirdRouterDown
        expr: max by (namespace, name) (netbird_operator_router_connected_peers{job="netbird-operator-metrics"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: NetworkRouter {{ $labels.namespace }}/{{ $labels.name }} has no connected peer.
          description: Nothing behind it can be reached. Its Ready condition gives the cause.
      - alert: NetBirdRouterDegraded
        expr: |-
          max by (namespace, name) (netbird_operator_router_connected_peers{job="netbird-operator-metrics"}) > 0
          < max by (namespace, name) (netbird_operator_router_replicas{job="netbird-operator-metrics"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Some pods of NetworkRouter {{ $labels.namespace }}/{{ $labels.name }} are not connected.
          description: Its status.peers names them.
      - alert: NetBirdAssertionBroken
        expr: max by (namespace, name) (netbird_operator_assertion_broken{job="netbird-operator-metrics"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: AccessAssertion {{ $labels.namespace }}/{{ $labels.name }} is broken.
          description: Someone has access who must not, or lacks what they must have. Its Ready condition names the policy.
      - alert: NetBirdObjectsNotReady
        expr: max by (kind) (netbird_operator_objects{job="netbird-operator-metrics", condition="Ready", status="False"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects of kind {{ $labels.kind }} are not Ready."
          description: kubectl get netbird --all-namespaces gives the reasons.
      - alert: NetBirdObjectsStalled
        expr: max by (kind) (netbird_operator_objects{job="netbird-operator-metrics", condition="Stalled", status="True"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects of kind {{ $labels.kind }} need a person to act."
          description: Their Stalled condition says what to do.
      - alert: NetBirdSetupKeyExpired
        expr: max by (namespace, name) (netbird_operator_setup_key_expiry_timestamp_seconds{job="netbird-operator-metrics"}) > 0 < time()
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: SetupKey {{ $labels.namespace }}/{{ $labels.name }} has expired.
          description: No new peer can enrol with it. Enrolled peers are not affected.
      - alert: NetBirdNamespaceNotServed
        expr: max by (namespace, state) (netbird_operator_watched_namespace{job="netbird-operator-metrics", state=~"CleanupOnly|Unreadable"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The operator has lost its Role in the watched namespace {{ $labels.namespace }}.
          description: While the state is Unreadable, access that expires there stays open. helm upgrade restores the Role.
      - alert: NetBirdUndeclaredAccess
        expr: sum by (kind) (increase(netbird_operator_revoking_repairs_total{job="netbird-operator-metrics"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Access that no {{ $labels.kind }} declares was given in NetBird, and the operator took it away.
          description: kubectl get events -A --field-selector reason=Repaired shows what was changed, and by whom.
      - alert: NetBirdOrphans
        expr: max by (kind) (netbird_operator_orphans{job="netbird-operator-metrics"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $value }} NetBird objects of kind {{ $labels.kind }} have lost their Kubernetes object."
          description: kubectl netbird orphans lists them. The operator does not delete them.
