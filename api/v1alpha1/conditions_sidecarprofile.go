package v1alpha1

// Reasons of a SidecarProfile.
const (
	// ReasonInvalidSelector means that podSelector is wrong, so the profile applies to no pod.
	ReasonInvalidSelector = "InvalidSelector"
	// ReasonSetupKeyNotFound means that the SetupKey does not exist yet. Selected pods wait for it.
	ReasonSetupKeyNotFound = "SetupKeyNotFound"
	// ReasonSecretNotFound means that the Secret of secretKeyRef, or its entry, does not exist yet. Selected pods wait for it.
	ReasonSecretNotFound = "SecretNotFound"
	// ReasonInvalidKey means that the Secret's entry is empty or has white space, which the client cannot enrol with.
	ReasonInvalidKey = "InvalidKey"
	// ReasonKeyForbidsLabels means that there are extra DNS labels, and the SetupKey lacks allowExtraDnsLabels.
	ReasonKeyForbidsLabels = "KeyForbidsLabels"
	// ReasonWebhookNotReady means that the API server does not send the profile's pods to the operator yet. The message says why.
	ReasonWebhookNotReady = "WebhookNotReady"
)
