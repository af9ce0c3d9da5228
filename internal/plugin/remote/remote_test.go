package remote

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/fakes/kubetest"
)

func deployment(name, labels, container string) string {
	return fmt.Sprintf("apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: vpn}, spec: {template: {metadata: {labels: {%s}}, spec: {containers: [{%s}]}}}\n",
		name, labels, container)
}

func router(name, variable string) string {
	return deployment(name, "app.kubernetes.io/name: networkrouter", "env: [{name: NB_MANAGEMENT_URL, "+variable+"}]")
}

// Only the choice is tested: nothing here makes a request.
func TestManagementURL(t *testing.T) {
	const own = "http://127.0.0.1:1"
	cloud, selfHosted := router("cloud", "value: '"+netbird.DefaultURL+":443/'"), router("own", "value: '"+own+"'")
	for name, test := range map[string]struct {
		given, cluster, want, refusal string
		forbidden                     []string
	}{
		"the user's choice wins":         {given: own, cluster: cloud, want: own},
		"nothing installed":              {want: netbird.DefaultURL},
		"routers of the default server":  {cluster: cloud, want: netbird.DefaultURL},
		"one router of another server":   {cluster: cloud + selfHosted, refusal: "vpn/own"},
		"a router that hides its server": {cluster: router("hidden", "valueFrom: {secretKeyRef: {name: a, key: b}}"), refusal: "vpn/hidden"},
		"an operator without routers":    {cluster: deployment("operator", "", "args: [--netbird-management-url, '"+own+"']"), refusal: "vpn/operator"},
		"another program's variable":     {cluster: deployment("other", "", "env: [{name: NB_MANAGEMENT_URL, value: '"+own+"'}]"), want: netbird.DefaultURL},
		"routers that may not be read":   {cluster: selfHosted, forbidden: []string{"Deployment/vpn"}, refusal: "may not list"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Options{URL: test.given}.managementURL(t.Context(), kubetest.Cluster(t, test.cluster, test.forbidden...), "shop")
			if got != test.want || (err != nil) != (test.refusal != "") {
				t.Fatalf("got %q, %v", got, err)
			}
			if err != nil && (!strings.Contains(err.Error(), test.refusal) || !strings.Contains(err.Error(), "--netbird-management-url") || strings.Contains(err.Error(), own)) {
				t.Errorf("the refusal should name the cause and the flag, and suggest no server: %v", err)
			}
		})
	}
}
