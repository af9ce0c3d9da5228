package v1alpha1

// Reasons of a NameserverGroup.
const (
	// ReasonServerUnreachable warns that no policy lets one of the groups reach a server, so its lookups time out.
	ReasonServerUnreachable = "ServerUnreachable"
)
