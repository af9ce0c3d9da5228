package v1alpha1

// RecordType is the type of a DNS record.
// +kubebuilder:validation:Enum=A;AAAA;CNAME
type RecordType string

// The record types that NetBird serves.
const (
	RecordTypeA     RecordType = "A"
	RecordTypeAAAA  RecordType = "AAAA"
	RecordTypeCNAME RecordType = "CNAME"
)

// RecordStatus is a DNS record that an object holds in NetBird.
type RecordStatus struct {
	// Name is the record's full name.
	Name string `json:"name"`

	// Type is A, AAAA or CNAME.
	Type RecordType `json:"type"`

	// Content is the address or the target.
	Content string `json:"content"`

	// ID is the record's id in NetBird. It is empty while the record is being created.
	// +optional
	ID string `json:"id,omitempty"`

	// ZoneID is the id of the record's zone.
	ZoneID string `json:"zoneID"`

	// Borrowed is true for someone else's equal record, which is never changed or deleted.
	// +optional
	Borrowed bool `json:"borrowed,omitempty"`
}
