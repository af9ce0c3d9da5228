package v1alpha1

// Reasons of a ReverseProxy.
const (
	// ReasonCertificateUnusable means that the TLS Secret is missing, or has no valid certificate and key for the domain.
	ReasonCertificateUnusable = "CertificateUnusable"
	// ReasonCertificateExpiring warns that the certificate has less than a tenth of its lifetime left.
	ReasonCertificateExpiring = "CertificateExpiring"
	// ReasonProxyNotConnected means that no pod is connected to NetBird, or that NetBird does not list the domain as online.
	ReasonProxyNotConnected = "ProxyNotConnected"
	// ReasonNoPublicAddress means that the public Service's load balancer has no address yet.
	ReasonNoPublicAddress = "NoPublicAddress"
)
