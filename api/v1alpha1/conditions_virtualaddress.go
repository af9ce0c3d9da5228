package v1alpha1

// Reasons of a NetworkRouter and a NetworkResource.
const (
	// ReasonAddressRangeUnusable means that a range overlaps the cluster's or the VPN's own addresses, or is missing, so no new address is given out.
	ReasonAddressRangeUnusable = "AddressRangeUnusable"
	// ReasonAddressOverlap warns that another network in the account has some of the same addresses, or the address is a default route.
	ReasonAddressOverlap = "AddressOverlap"
	// ReasonAddressRangeFull means that a range has no free address. On a router it is only a warning.
	ReasonAddressRangeFull = "AddressRangeFull"
	// ReasonAddressOutsideRange warns that a Service keeps an address which the router's addressRanges no longer hold.
	ReasonAddressOutsideRange = "AddressOutsideRange"
)

// Reasons of a NetworkResource.
const (
	// ReasonWaitingForAddress means that the router has not checked its addressRanges yet, or that a Service's status still lacks the address.
	ReasonWaitingForAddress = "WaitingForAddress"
	// ReasonAddressIntercepted warns that another Service has the virtual address among its externalIPs, so kube-proxy may send the traffic there.
	ReasonAddressIntercepted = "AddressIntercepted"
)
