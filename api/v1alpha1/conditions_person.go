package v1alpha1

// Reasons of an AccessPolicy that names a person.
const (
	// ReasonPersonNotFound means that no NetBird user has the e-mail address, so it grants nothing. For an optional source it is a warning.
	ReasonPersonNotFound = "PersonNotFound"
	// ReasonPersonBlocked warns that the person is blocked or waits for approval, so none of their devices is let in.
	ReasonPersonBlocked = "PersonBlocked"
	// ReasonWaitingForDevices means that the person's group in NetBird does not have just their devices yet.
	ReasonWaitingForDevices = "WaitingForDevices"
)
