package v1alpha1

// PeerSetStatus is the state of a set of pods that run the NetBird client.
type PeerSetStatus struct {
	// GroupID is the id of the pods' own group.
	// +optional
	GroupID string `json:"groupID,omitempty"`

	// Replicas is the number of pods.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number of them that are ready.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// ConnectedPeers is the number of them that are ready and connected.
	// +optional
	ConnectedPeers int32 `json:"connectedPeers"`

	// Peers lists the pods.
	// +optional
	Peers []RoutingPeer `json:"peers,omitempty"`

	// FormerPeerIDs are the peers that pods have left behind, until they are gone from NetBird.
	// +optional
	FormerPeerIDs []string `json:"formerPeerIDs,omitempty"`

	// Selector selects the pods.
	// +optional
	Selector string `json:"selector,omitempty"`

	// RolledOut is a digest of the last Deployment that became fully available.
	// +optional
	RolledOut string `json:"rolledOut,omitempty"`
}
