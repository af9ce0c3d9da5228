package annotation_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
)

func TestMistakes(t *testing.T) {
	emptied := func(name string) string { return "an empty " + name + ", which allows nothing. Correct its name" }
	// Each message must end as want says.
	for _, c := range []struct{ kind, name, want string }{
		{"Namespace", "netbird.io/allowed-source-groups", ""},
		{"Service", "netbird.io/groups", ""},
		{"AccessPolicy", "netbird.io/applied", ""},
		{"Service", "netbird.io/generated-by", ""},
		{"Service", "example.com/groups", ""},
		{"Service", "gateway.netbird.io/resource", ""},
		{"Service", "groups", ""},

		{"Namespace", "netbird.io/allowed-source-group", emptied("netbird.io/allowed-source-groups")},
		{"Namespace", "netbird.io/allowed-members-groups", emptied("netbird.io/allowed-member-groups")},
		{"Namespace", "netbird.io/allowedAddresses", emptied("netbird.io/allowed-addresses")},
		{"Namespace", "netbird.io/Allowed-Addresses", emptied("netbird.io/allowed-addresses")},
		{"Namespace", "netbird.io/source-groups", emptied("netbird.io/allowed-source-groups")},
		{"Namespace", "NetBird.io/allowed-addresses", emptied("netbird.io/allowed-addresses")},
		{"Namespace", "netbird.com/allowed-addresses", emptied("netbird.io/allowed-addresses")},
		{"Namespace", "netbrid.io/allowed-addresses", emptied("netbird.io/allowed-addresses")},
		{"Service", "netbird.io/acess-from", "is netbird.io/access-from"},
		{"Service", "netbird.io/router", "is netbird.io/network-router"},
		{"Service", "netbird.io/dns-alias", "is netbird.io/dns-aliases"},
		{"Service", "netbird.io/exposed", "is netbird.io/expose"},
		{"Namespace", "netbird.io/allow-adopt", "is netbird.io/allow-adoption"},

		{"Service", "netbird.io/allowed-addresses", "on this Service: it is read only on a Namespace"},
		{"Namespace", "netbird.io/access-from", "on this Namespace: it is read only on a Service, Ingress, HTTPRoute or TCPRoute"},
		{"NetworkResource", "netbird.io/groups", "on this NetworkResource: it is read only on a Service, HTTPRoute or TCPRoute"},
		{"HTTPRoute", "netbird.io/access-from", ""},
		{"TCPRoute", "netbird.io/authentication", "on this TCPRoute: it is read only on a HTTPRoute"},
		{"Service", "netbird.io/allowed-adresses", "is netbird.io/allowed-addresses, which is read only on a Namespace"},
		{"NetworkResource", "netbird.io/dns-alias", "is netbird.io/dns-aliases, which is read only on a Service"},
	} {
		got := mistakes(c.kind, map[string]string{c.name: ""}, nil)
		if c.want == "" && len(got) > 0 || c.want != "" && (len(got) != 1 || !strings.Contains(got[0], c.name+" ") || !strings.HasSuffix(got[0], c.want)) {
			t.Errorf("%s on a %s: got %q, want %q", c.name, c.kind, got, c.want)
		}
	}
}

func TestALimitWrittenAsALabel(t *testing.T) {
	got := mistakes("Namespace", nil, map[string]string{"netbird.io/allowed-source-groups": "devs", "netbird.io/team": "shop"})
	if want := []string{"label netbird.io/allowed-source-groups counts as an empty annotation netbird.io/allowed-source-groups, which allows nothing. Write it as that annotation"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyMistakesAreCounted(t *testing.T) {
	annotations := map[string]string{}
	for i := range 100 {
		annotations[fmt.Sprintf("netbird.io/x%02d", i)] = ""
	}
	if got := mistakes("Service", annotations, nil); len(got) != 6 || !strings.HasPrefix(got[5], "95 more") {
		t.Errorf("got %q", got)
	}
}

func TestEveryAnnotationOfTheAPIIsKnown(t *testing.T) {
	source, err := os.ReadFile("../../../api/v1alpha1/annotations.go")
	names := regexp.MustCompile(`netbird\.io/[a-z0-9-]+`).FindAllString(string(source), -1)
	if err != nil || len(names) == 0 {
		t.Fatal("no annotations were found", err)
	}
	for _, name := range names {
		if got := mistakes("Service", map[string]string{name: ""}, nil); strings.Contains(strings.Join(got, ""), "unknown") {
			t.Error(got)
		}
	}
}

func mistakes(kind string, annotations, labels map[string]string) (messages []string) {
	for _, mistake := range annotation.Mistakes(kind, annotations, labels) {
		messages = append(messages, mistake.Message)
	}
	return messages
}
