package v1alpha1

// Reasons of a NetworkEgress.
const (
	// ReasonWaitingForPods means that the router's egress pods do not have this egress's rules yet.
	ReasonWaitingForPods = "WaitingForPods"
	// ReasonTooManyRules means that the router's egress pods have no room for more ports. Use another router.
	ReasonTooManyRules = "TooManyRules"
	// ReasonOldForwarderInUse means that the forwarder of NetBird's own operator carries the traffic until a policy names the egress pods' group.
	ReasonOldForwarderInUse = "OldForwarderInUse"
)
