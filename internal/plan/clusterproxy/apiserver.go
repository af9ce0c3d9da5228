package clusterproxy

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Upstream returns where a proxy sends its requests and its token. That is empty for the cluster's
// own API server, which the pods find without DNS, and so under any cluster domain.
func Upstream(s *plan.Settings, apiServer string) (string, error) {
	server, err := parseAPIServer(cmp.Or(apiServer, v1alpha1.DefaultAPIServer))
	if err != nil {
		return "", plan.Invalid("spec.apiServer", err)
	}
	for _, suffix := range []string{"", ".default", ".default.svc", ".default.svc.cluster.local", ".default." + strings.Trim(s.ClusterDNS, ".")} {
		if server == "https://kubernetes"+suffix {
			return "", nil
		}
	}
	if slices.ContainsFunc(s.AllowedAPIServers, func(entry string) bool {
		allowed, _ := parseAPIServer(entry)
		return allowed == server
	}) {
		return apiServer, nil
	}
	return "", problem.Stalled(v1alpha1.ReasonAPIServerNotAllowed, "%s would receive the ServiceAccount's token", server).
		WithFix("Remove spec.apiServer to use this cluster's, or have an administrator add it to the operator's --allowed-api-servers")
}

// parseAPIServer returns one form for all the ways to write a URL.
func parseAPIServer(text string) (string, error) {
	parsed, err := url.Parse(text)
	// Kubernetes would expand $(NAME) in the pod's arguments.
	if err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(text, "?#$") {
		return "", errors.New("must be an https URL without a user or a query, such as https://api.example.com:6443. Remove it to use this cluster's")
	}
	host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(parsed.Host), ":443"), ".")
	return "https://" + host + strings.TrimRight(parsed.EscapedPath(), "/"), nil
}
