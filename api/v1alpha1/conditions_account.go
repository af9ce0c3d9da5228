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

// Reasons that NetBird's policies give a SetupKey, a SidecarProfile, a NetworkEgress and a ClusterProxy.
const (
	// ReasonAllToAllPolicy warns that an enabled policy, such as NetBird's Default, lets every peer reach every other. The operator never changes it.
	ReasonAllToAllPolicy = "AllToAllPolicy"
)

// Reasons that the token gives a NetworkRouter, a ClusterProxy and an AccessPolicy.
const (
	// ReasonTokenExpiring warns that the operator's token ends within 30 days, or before the policy's expiresAt. After that, nothing is taken away in NetBird.
	ReasonTokenExpiring = "TokenExpiring"
)

// Reasons that NetBird's version gives a DNSZone, a NetworkRouter, a NetworkResource and a ReverseProxy.
const (
	// ReasonServerTooOld warns that the management server is older than 0.63, and so has no DNS zones.
	ReasonServerTooOld = "ServerTooOld"
)

// Reasons that NetBird's client gives a DNSZone and a NetworkResource.
const (
	// ReasonUnresolvableCNAME warns that a CNAME record points into a NetBird zone, to a name that has no record of its own.
	ReasonUnresolvableCNAME = "UnresolvableCNAME"
)
