package operator

// WebhookArgs have the API server call the operator's webhook at an address on loopback.
func WebhookArgs(configuration, address string) []string {
	return []string{"--webhook-configuration=" + configuration, "--webhook-bind-address=" + address, "--webhook-url=https://" + address}
}
