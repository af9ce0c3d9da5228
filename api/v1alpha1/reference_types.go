package v1alpha1

// LocalReference names an object in the same namespace.
// +structType=atomic
type LocalReference struct {
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// The rule that one field is set stands on each use of GroupReference. Here, Source would inherit it, and could name no person.

// GroupReference names a NetBird group in exactly one way.
type GroupReference struct {
	// Name is the group's name in NetBird. Case matters.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Name string `json:"name,omitempty"`

	// ID is the group's id in NetBird.
	// +kubebuilder:validation:MinLength=1
	// +optional
	ID string `json:"id,omitempty"`

	// LocalRef names a Group in the same namespace.
	// +optional
	LocalRef *LocalReference `json:"localRef,omitempty"`
}

// RouterReference names a NetworkRouter.
type RouterReference struct {
	// Name is the NetworkRouter's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace is the NetworkRouter's namespace. The default is that of the referring object.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// ZoneReference names a DNS zone in NetBird.
type ZoneReference struct {
	// Name is matched against the zones' domains, and then against their names.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// PostureCheckReference names a posture check that exists in NetBird.
type PostureCheckReference struct {
	// Name is the check's name in NetBird.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}
