package v1alpha1

// LoadBalancerClass is the loadBalancerClass of the Services that get their addresses from a router's addressRanges.
const LoadBalancerClass = "netbird.io/router"

// VirtualAddressesStatus is what a router knows of its addressRanges. Who has an address is recorded in NetBird.
type VirtualAddressesStatus struct {
	// Ranges has an entry for each range of the spec that can be read.
	// +optional
	Ranges []AddressRangeStatus `json:"ranges,omitempty"`

	// Assigned are the addresses that its resources have, as runs of the form first-last.
	// +optional
	Assigned []string `json:"assigned,omitempty"`

	// Freed are the last 1,000 addresses that were given up, the oldest first. They are reused last, in this order.
	// +optional
	Freed []string `json:"freed,omitempty"`
}

// AddressRangeStatus describes one of a router's addressRanges.
type AddressRangeStatus struct {
	// CIDR is the range.
	CIDR string `json:"cidr"`

	// Used is the number of its addresses that resources have.
	Used int32 `json:"used"`

	// Refusal says why it gives out no new address, other than being full.
	// +optional
	Refusal string `json:"refusal,omitempty"`
}
