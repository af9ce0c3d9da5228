package v1alpha1

// Condition types.
const (
	// ReadyCondition is true when the object does what its spec says.
	ReadyCondition = "Ready"
	// ReconcilingCondition is present while the operator is working or waiting for something else.
	ReconcilingCondition = "Reconciling"
	// StalledCondition is present while a person must act.
	StalledCondition = "Stalled"
	// SyncedCondition is false while the object cannot be compared with NetBird or written to it.
	SyncedCondition = "Synced"
	// WarningCondition is present while something deserves a look but does not affect Ready.
	WarningCondition = "Warning"
	// ReachableCondition says whether an enabled policy reaches a NetworkResource.
	ReachableCondition = "Reachable"
)

// Reasons of every kind.
const (
	// ReasonReconciled means that the object does what its spec says.
	ReasonReconciled = "Reconciled"
	// ReasonSuspended means that spec.suspend is set on the object or its parent.
	ReasonSuspended = "Suspended"
	// ReasonRetrying means that a step failed and will be tried again.
	ReasonRetrying = "Retrying"
	// ReasonInvalidSpec means that a field's value cannot work. The message names the field.
	ReasonInvalidSpec = "InvalidSpec"
	// ReasonNotPermitted means that the namespace's annotations or the router's allowedNamespaces forbid it.
	ReasonNotPermitted = "NotPermitted"
	// ReasonNetBirdUnavailable means that NetBird did not answer, or not as its API does.
	ReasonNetBirdUnavailable = "NetBirdUnavailable"
	// ReasonRateLimited means that the object is waiting its turn within the token's rate limit.
	ReasonRateLimited = "RateLimited"
	// ReasonTokenInvalid means that the token is malformed, expired or deleted. Put a new one in its Secret.
	ReasonTokenInvalid = "TokenInvalid"
	// ReasonTokenBlocked means that the token's user is blocked in NetBird.
	ReasonTokenBlocked = "TokenBlocked"
	// ReasonTokenLacksRole means that the token's user does not have the Admin role.
	ReasonTokenLacksRole = "TokenLacksRole"
	// ReasonRejectedByNetBird means that NetBird refused a request. The message has its words.
	ReasonRejectedByNetBird = "RejectedByNetBird"
	// ReasonTwinCluster means that another live cluster has this cluster's name, so nothing is written to NetBird.
	ReasonTwinCluster = "TwinCluster"
	// ReasonOwnedByAnother means that the NetBird object carries another object's or another cluster's marker.
	ReasonOwnedByAnother = "OwnedByAnother"
	// ReasonDeleting means that deletion is waiting for the operator's own earlier steps.
	ReasonDeleting = "Deleting"
	// ReasonDeletionBlocked means that something still uses the NetBird object. The message names it.
	ReasonDeletionBlocked = "DeletionBlocked"
	// ReasonGroupNotFound means that a group does not exist yet.
	ReasonGroupNotFound = "GroupNotFound"
	// ReasonAmbiguousName means that several NetBird objects have the name. Rename one, or refer to a group by id.
	ReasonAmbiguousName = "AmbiguousName"
)

// Reasons of a Group and a NetworkResource.
const (
	// ReasonNameConflict means that someone else's NetBird object has the name.
	ReasonNameConflict = "NameConflict"
)

// Reasons of a SetupKey.
const (
	// ReasonSecretConflict means that someone else's Secret has the name that the key needs.
	ReasonSecretConflict = "SecretConflict"
	// ReasonKeyExpired means that the key has expired, and renewal is Never or the key is too young to renew.
	ReasonKeyExpired = "KeyExpired"
	// ReasonKeyUsedUp means that the key has reached its usageLimit.
	ReasonKeyUsedUp = "KeyUsedUp"
)

// Reasons of a NetworkRouter and a NetworkResource.
const (
	// ReasonChildConflict means that someone else's Kubernetes object has the name that a child needs.
	ReasonChildConflict = "ChildConflict"
	// ReasonWaitingForChild means that a child Group, SetupKey or AccessPolicy has not reported yet.
	ReasonWaitingForChild = "WaitingForChild"
)

// Reasons of a NetworkRouter, a NetworkResource and a DNSZone.
const (
	// ReasonZoneNotFound means that no zone in NetBird matches. On a router it is only a warning.
	ReasonZoneNotFound = "ZoneNotFound"
)

// Reasons of a NetworkRouter.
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
	// ReasonPodsRefused means that the API server refuses the pods for another cause.
	ReasonPodsRefused = "PodsRefused"
	// ReasonUnschedulable means that no node fits a pod.
	ReasonUnschedulable = "Unschedulable"
	// ReasonImagePullFailed means that a pod's image cannot be pulled.
	ReasonImagePullFailed = "ImagePullFailed"
	// ReasonCrashLoop means that a container keeps exiting.
	ReasonCrashLoop = "CrashLoop"
	// ReasonContainerNotCreated means that a container cannot be created, as when a Secret is missing.
	ReasonContainerNotCreated = "ContainerNotCreated"
	// ReasonNoConnectedPeers means that NetBird shows none of the pods as connected.
	ReasonNoConnectedPeers = "NoConnectedPeers"
	// ReasonDegraded warns that only some of the pods are connected.
	ReasonDegraded = "Degraded"
	// ReasonOverrideIgnored warns that a setting has no effect, such as one for a container of NetBird's own operator.
	ReasonOverrideIgnored = "OverrideIgnored"
	// ReasonEgressDependsOnRouter means that a NetworkEgress needs the pods as NetBird's own operator made them.
	ReasonEgressDependsOnRouter = "EgressDependsOnRouter"
)

// Reasons of a NetworkResource.
const (
	// ReasonRouterNotFound means that the NetworkRouter is missing, being deleted, or has no network yet.
	ReasonRouterNotFound = "RouterNotFound"
	// ReasonServiceNotFound means that the Service is missing, so the resource is withdrawn.
	ReasonServiceNotFound = "ServiceNotFound"
	// ReasonServiceHasNoAddress means that the Service has no address of the kind that via asks for.
	ReasonServiceHasNoAddress = "ServiceHasNoAddress"
	// ReasonAddressOverlap warns that another network in the account routes the same address.
	ReasonAddressOverlap = "AddressOverlap"
	// ReasonPortsLeftOut warns that some of the Service's ports cannot be a default for access.
	ReasonPortsLeftOut = "PortsLeftOut"
	// ReasonPolicyFound means, on Reachable, that an enabled policy reaches the resource.
	ReasonPolicyFound = "PolicyFound"
	// ReasonNoPolicy means, on Reachable, that no enabled policy reaches the resource.
	ReasonNoPolicy = "NoPolicy"
	// ReasonWithdrawn means, on Reachable, that the resource is disabled or not in NetBird.
	ReasonWithdrawn = "Withdrawn"
)

// Reasons of a NetworkResource and a DNSZone.
const (
	// ReasonDNSNameConflict means that someone else holds a DNS name with other content.
	ReasonDNSNameConflict = "DNSNameConflict"
)

// Reasons of an AccessPolicy.
const (
	// ReasonResourceNotFound means that a NetworkResource is missing or not in NetBird yet.
	ReasonResourceNotFound = "ResourceNotFound"
	// ReasonPostureCheckNotFound means that a posture check does not exist, so its rule grants nothing.
	ReasonPostureCheckNotFound = "PostureCheckNotFound"
	// ReasonExpiring means that expiresAt has passed and the policies are not yet known to be gone.
	ReasonExpiring = "Expiring"
	// ReasonExpired means that expiresAt has passed and the policies are gone. The object is Ready.
	ReasonExpired = "Expired"
	// ReasonOptionalGroupMissing warns that an optional source does not exist yet.
	ReasonOptionalGroupMissing = "OptionalGroupMissing"
)

// Reasons of a DNSZone.
const (
	// ReasonBorrowedZoneDiffers warns that a borrowed zone's settings are not those of the spec.
	ReasonBorrowedZoneDiffers = "BorrowedZoneDiffers"
)
