package networkresource

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

func TestControllerPort(t *testing.T) {
	const both = "{port: 9000}, {port: 80}, {port: 443}"
	for name, test := range map[string]struct {
		ports, listed string
		preferHTTP    bool
		want          webPort
	}{
		"HTTPS first":                {ports: both, want: webPort{"https", 443}},
		"HTTP for a plain listener":  {ports: both, preferHTTP: true, want: webPort{"http", 80}},
		"the one there is":           {ports: "{port: 443}", preferHTTP: true, want: webPort{"https", 443}},
		"the one that access lists":  {ports: both, listed: "{protocol: TCP, port: 80}", want: webPort{"http", 80}},
		"by its name":                {ports: "{name: metrics, port: 9100}, {name: websecure, port: 8443}", want: webPort{"https", 8443}},
		"by its appProtocol":         {ports: "{port: 1}, {port: 2, appProtocol: https}", want: webPort{"https", 2}},
		"not HTTP/3":                 {ports: "{port: 443, protocol: UDP}, {port: 8000}", want: webPort{"http", 8000}},
		"no guess between strangers": {ports: "{port: 8000}, {port: 9100}"},
		"none that access lists":     {ports: both, listed: "{protocol: TCP, port: 22}"},
	} {
		var given struct {
			Service corev1.Service
			Access  []v1alpha1.Access
		}
		if err := yaml.Unmarshal([]byte("{service: {spec: {clusterIP: 10.0.0.1, ports: ["+test.ports+"]}}, access: [{ports: ["+test.listed+"]}]}"), &given); err != nil {
			t.Fatal(err)
		}
		if got, refusal := controllerPort(&given.Service, given.Access, nil, test.preferHTTP); got != test.want || (refusal == nil) != (got.number != 0) {
			t.Errorf("%s: got %v and %v, want %v", name, got, refusal, test.want)
		}
	}
}
