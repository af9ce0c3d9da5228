# Health checks, as a merge patch for Argo CD's own ConfigMap. They need none of Lua's standard libraries.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations.health.netbird.io_NetworkRouter: &health |
    local status = obj.status or {}
    local conditions = status.conditions or {}
    local byType = {}
    for i = 1, #conditions do
      byType[conditions[i].type] = conditions[i]
    end
    local function holds(name)
      return byType[name] ~= nil and byType[name].status == "True"
    end
    local function health(state, name)
      return {status = state, message = (byType[name] or {}).message or ""}
    end

    if obj.metadata.deletionTimestamp ~= nil then
      return health("Progressing", "Ready")
    elseif status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the operator to see this generation"}
    elseif obj.spec ~= nil and obj.spec.suspend then
      return health("Suspended", "Synced")
    elseif holds("Stalled") then
      return health("Degraded", "Stalled")
    elseif holds("Reconciling") then
      return health("Progressing", "Reconciling")
    elseif not holds("Ready") then
      return health("Progressing", "Ready")
    elseif byType.Synced ~= nil and byType.Synced.status == "False" then
      -- It still works while NetBird's API is away, but say why nothing changes.
      return health("Healthy", "Synced")
    end
    return health("Healthy", "Ready")
  resource.customizations.health.netbird.io_NetworkResource: *health
  resource.customizations.health.netbird.io_AccessPolicy: *health
  resource.customizations.health.netbird.io_ClusterProxy: *health
  resource.customizations.health.netbird.io_SidecarProfile: *health
  resource.customizations.health.netbird.io_AccessAssertion: *health
  resource.customizations.health.netbird.io_NetworkEgress: *health
  resource.customizations.health.netbird.io_PublishedRoute: *health
  resource.customizations.health.netbird.io_ReverseProxy: *health
  resource.customizations.health.netbird.io_NameserverGroup: *health
  resource.customizations.health.netbird.io_DNSZone: *health
  resource.customizations.health.netbird.io_Group: *health
  resource.customizations.health.netbird.io_SetupKey: *health
  # Without this, a wave of Applications does not wait for the one before it.
  resource.customizations.health.argoproj.io_Application: |
    local health = (obj.status or {}).health or {}
    return {status = health.status or "Progressing", message = health.message or ""}
