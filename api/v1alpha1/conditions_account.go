package v1alpha1

// Reasons that NetBird's settings give a NetworkResource.
const (
	// ReasonIPv6Disabled warns that the account gives no IPv6 address to the routing peers, or to peers that may reach the resource.
	ReasonIPv6Disabled = "IPv6Disabled"
	// ReasonRoutingPeerDNSDisabled warns that the account does not let routing peers resolve the resource's domain.
	ReasonRoutingPeerDNSDisabled = "RoutingPeerDNSDisabled"
)

// Reasons that NetBird's settings give a NetworkRouter.
const (
	// ReasonPeerApprovalRequired warns that a new pod routes nothing until someone approves its peer.
	ReasonPeerApprovalRequired = "PeerApprovalRequired"
)

// Reasons that NetBird's version gives a DNSZone, a NetworkRouter and a NetworkResource.
const (
	// ReasonServerTooOld warns that the management server is older than 0.63, and so has no DNS zones.
	ReasonServerTooOld = "ServerTooOld"
)

// Reasons that NetBird's client gives a DNSZone and a NetworkResource.
const (
	// ReasonUnresolvableCNAME warns that a CNAME record points into a NetBird zone, to a name that has no record of its own.
	ReasonUnresolvableCNAME = "UnresolvableCNAME"
)
