package v1alpha1

// Reasons of a NetworkRouter.
const (
	// ReasonNoConnectedPeers means that no pod is both ready and connected to NetBird.
	ReasonNoConnectedPeers = "NoConnectedPeers"
	// ReasonNodeLost warns that a pod and its node have stopped answering, while other nodes answer.
	ReasonNodeLost = "NodeLost"
	// ReasonCannotReachCluster warns that a pod cannot reach the cluster. If none can, the router is not Ready.
	ReasonCannotReachCluster = "CannotReachCluster"
	// ReasonAgentNotRunning warns that a pod's agent is not running, so connections through that pod outlast their access.
	ReasonAgentNotRunning = "AgentNotRunning"
	// ReasonAgentHasNoTable warns that an agent lacks the newest table of who may reach what.
	ReasonAgentHasNoTable = "AgentHasNoTable"
	// ReasonAgentUnreachable warns that the operator cannot ask an agent for its report.
	ReasonAgentUnreachable = "AgentUnreachable"
	// ReasonUserSpaceForwarding warns that the pods forward in user space, because Cilium would lead forwarded packets to no Service.
	ReasonUserSpaceForwarding = "UserSpaceForwarding"
	// ReasonClusterRangesGuessed warns that an exit node closes more than the cluster, whose own addresses are not all known.
	ReasonClusterRangesGuessed = "ClusterRangesGuessed"
	// ReasonEgressDependsOnRouter means that a NetworkEgress still uses the forwarder in the pods that NetBird's own operator made. Its status says which policy to add.
	ReasonEgressDependsOnRouter = "EgressDependsOnRouter"
)

// Reasons of a NetworkRouter and a NetworkResource.
const (
	// ReasonZoneDisabled warns that the router's zone is disabled in NetBird, so its names do not resolve.
	ReasonZoneDisabled = "ZoneDisabled"
)

// Reasons of a NetworkRouter, a NetworkResource and an AccessPolicy.
const (
	// ReasonNoAgent warns of what does not hold for this object, because the routing pods have no agent.
	ReasonNoAgent = "NoAgent"
)

// Reasons that their pods give a NetworkRouter and a ReverseProxy.
const (
	// ReasonInvalidOverride means that workloadOverride is wrong. The running Deployment is left alone.
	ReasonInvalidOverride = "InvalidOverride"
	// ReasonRollingOut means that the pods are being started or replaced.
	ReasonRollingOut = "RollingOut"
	// ReasonRolloutStuck means that the Deployment has passed its progress deadline.
	ReasonRolloutStuck = "RolloutStuck"
	// ReasonPodSecurityRefused means that the namespace's Pod Security level refuses the pods. Use mode Rootless.
	ReasonPodSecurityRefused = "PodSecurityRefused"
	// ReasonQuotaExceeded means that a ResourceQuota refuses the pods.
	ReasonQuotaExceeded = "QuotaExceeded"
	// ReasonPodsRefused means that an admission policy refuses the pods or their Deployment, or the API server does for another cause.
	ReasonPodsRefused = "PodsRefused"
	// ReasonUnschedulable means that no node fits a pod.
	ReasonUnschedulable = "Unschedulable"
	// ReasonImagePullFailed means that a pod's image cannot be pulled.
	ReasonImagePullFailed = "ImagePullFailed"
	// ReasonCrashLoop means that a container keeps exiting.
	ReasonCrashLoop = "CrashLoop"
	// ReasonContainerNotCreated means that a container cannot be created, as when a Secret is missing.
	ReasonContainerNotCreated = "ContainerNotCreated"
	// ReasonDegraded warns that only some of the pods are connected.
	ReasonDegraded = "Degraded"
	// ReasonOverrideIgnored warns that a setting has no effect, such as one for a container of NetBird's own operator.
	ReasonOverrideIgnored = "OverrideIgnored"
)
