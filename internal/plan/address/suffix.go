package address

import (
	"errors"
	"strings"
)

// ServiceSuffix reads what follows <service>.<namespace> in a Service's DNS name. In Kubernetes that starts with svc,
// so anything else is the cluster's domain, unless the text is verbatim: a DNS server can be told to rewrite names.
func ServiceSuffix(text string, verbatim bool) (string, error) {
	suffix, err := ParseDomain(strings.TrimPrefix(text, "."))
	if err != nil || strings.Contains(suffix, "*") {
		return "", errors.New("must be a domain, such as svc.cluster.local")
	}
	if first, _, _ := strings.Cut(suffix, "."); first != "svc" && !verbatim {
		suffix = "svc." + suffix
	}
	return suffix, nil
}
