package v1alpha1

// Reasons of a PublishedRoute.
const (
	// ReasonRouteNotAccepted means that the HTTPRoute is missing, or that no Gateway accepts it. Its services are withdrawn.
	ReasonRouteNotAccepted = "RouteNotAccepted"
	// ReasonWaitingForBackend means that a backend is missing or not routed, so its paths are not published.
	ReasonWaitingForBackend = "WaitingForBackend"
	// ReasonEndingSessions means that someone has lost entry, and the service is still to be made anew, which ends every session.
	ReasonEndingSessions = "EndingSessions"
	// ReasonSessionsKept warns that someone who has lost entry may stay signed in for 24 hours. The message says why.
	ReasonSessionsKept = "SessionsKept"
	// ReasonBackendCertificate warns that the reverse proxy's check of an HTTPS backend's certificate is bound to fail.
	ReasonBackendCertificate = "BackendCertificate"
	// ReasonUnauthenticated warns that a service which was taken over is open to the internet with no login.
	ReasonUnauthenticated = "Unauthenticated"
)

// Reasons of a PublishedRoute, and of a NetworkResource under PerHost.
const (
	// ReasonNoProxy means that no reverse proxy which serves the hostname is connected to NetBird.
	ReasonNoProxy = "NoProxy"
	// ReasonDomainNotValidated means that the hostname is under a custom domain which NetBird has not validated yet.
	ReasonDomainNotValidated = "DomainNotValidated"
	// ReasonPrivateNotSupported means that the reverse proxy of the hostname serves no private services.
	ReasonPrivateNotSupported = "PrivateNotSupported"
	// ReasonHostnameConflict means that someone else's service, or another namespace's route, has the hostname. It is never changed.
	ReasonHostnameConflict = "HostnameConflict"
	// ReasonServiceNotActive means that the reverse proxy does not serve the hostname yet, as while it gets a certificate.
	ReasonServiceNotActive = "ServiceNotActive"
)
