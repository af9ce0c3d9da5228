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
	// ReasonWouldBeRefused warns that the namespace's limits forbid something, which --tenancy=warn lets pass.
	ReasonWouldBeRefused = "WouldBeRefused"
	// ReasonNetBirdUnavailable means that NetBird did not answer, or not as its API does.
	ReasonNetBirdUnavailable = "NetBirdUnavailable"
	// ReasonQueued means that the object is waiting for other objects' changes to be sent, those that take access away first.
	ReasonQueued = "Queued"
	// ReasonRateLimited means that the object is waiting its turn within the token's rate limit.
	ReasonRateLimited = "RateLimited"
	// ReasonTokenInvalid means that the token is malformed, expired or deleted. Put a new one in its Secret.
	ReasonTokenInvalid = "TokenInvalid"
	// ReasonTokenBlocked means that the token's user is blocked in NetBird.
	ReasonTokenBlocked = "TokenBlocked"
	// ReasonTokenLacksRole means that the token's user does not have the Admin role.
	ReasonTokenLacksRole = "TokenLacksRole"
	// ReasonAccountMismatch means that the token is of another NetBird account than before, so nothing is read or written. Correct the token, or give --previous-account.
	ReasonAccountMismatch = "AccountMismatch"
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
	// ReasonAmbiguousName means that several NetBird objects have the name. Rename one, or refer to a group by id. It is only a warning while one of them is in use already.
	ReasonAmbiguousName = "AmbiguousName"
)

// Reasons of a NetworkRouter, a NetworkResource, an AccessPolicy and a NameserverGroup.
const (
	// ReasonAdoptionPending means that something in the annotation netbird.io/adopt cannot be taken over yet, and is left as it is.
	ReasonAdoptionPending = "AdoptionPending"
)

// Reasons of a Group, a NetworkResource and a NameserverGroup.
const (
	// ReasonNameConflict means that someone else's NetBird object has the name.
	ReasonNameConflict = "NameConflict"
)

// Reasons of a SetupKey.
const (
	// ReasonKeyExpired means that the key has expired, and renewal is Never or the key is too young to renew.
	ReasonKeyExpired = "KeyExpired"
	// ReasonKeyUsedUp means that the key has reached its usageLimit.
	ReasonKeyUsedUp = "KeyUsedUp"
)

// Reasons of a NetworkRouter, a NetworkResource and a ReverseProxy.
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

// Reasons of a SetupKey and a ReverseProxy.
const (
	// ReasonSecretConflict means that someone else's Secret has the name that the key needs.
	ReasonSecretConflict = "SecretConflict"
)
