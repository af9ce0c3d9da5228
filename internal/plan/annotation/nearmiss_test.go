package annotation_test

import (
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
)

func TestNearMisses(t *testing.T) {
	const sources, from, ports = "netbird.io/allowed-source-groups", "netbird.io/access-from", "netbird.io/access-ports"
	for _, c := range []struct{ kind, name, want string }{
		{"Namespace", "netbird.io/allowed-source-group", sources},
		{"Namespace", "netbird.io/allow-source-groups", sources},
		{"Namespace", "netbird.io/allowed_source_groups", sources},
		{"Namespace", "netbird.io/source-allowed-groups", sources},
		{"Namespace", "netbird.io.allowed-source-groups", sources},
		{"Namespace", "allowed-source-groups", sources},
		{"Namespace", "netbird.io/allowed-groups", "netbird.io/allowed-member-groups " + sources},
		{"Namespace", "netbird.io/allwed-adresses", "netbird.io/allowed-addresses"},
		{"HTTPRoute", "netbird.io/acess-from", from},
		{"HTTPRoute", "netbird.io/accessFrom", from},
		{"HTTPRoute", "netbrid.io/acces-from", from},
		{"HTTPRoute", "gateway.netbird.io/access-from", from},
		{"Service", "netbird.io/acess-ports", ports},
		{"Service", "netbird.io/access-port", ports},
		{"Service", "netbird.io/policy-port", "netbird.io/policy-ports"},
		{"Service", "netbird.io/policy-protocols", "netbird.io/policy-protocol"},

		{"Namespace", sources, ""},
		{"Namespace", "netbird.io/allow-adoption", ""},
		{"Namespace", "netbird.io/team", ""},
		{"Namespace", "example.com/allowed-source-groups", ""},
		{"Service", "netbird.io/acess-from", ""},
		{"Service", "netbird.io/policy", ""},
		{"Service", "ports", ""},
		{"Service", "netbird.io/allowed-source-group", ""},
	} {
		var meant []string
		for _, miss := range annotation.NearMisses(c.kind, map[string]string{c.name: "x"}, nil) {
			meant = append(meant, miss.Meant)
		}
		// The cache drops what is not ours before any plan sees it.
		if got := strings.Join(meant, " "); got != c.want || got != "" && !annotation.IsOurs(c.name) {
			t.Errorf("%s on a %s counts as %q, want %q", c.name, c.kind, got, c.want)
		}
	}
}

func TestTheRealAnnotationWinsOverANearMiss(t *testing.T) {
	if misses := annotation.NearMisses("Service", map[string]string{"netbird.io/acess-ports": "80", "netbird.io/access-ports": "443"}, nil); len(misses) > 0 {
		t.Error(misses)
	}
}
