package netbird_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const (
	stubToken = "nbp_SeCrEt0123456789abcdefghijklmnopqrstu"
	missingID = "doesnotexist00000000"
)

// must ends the test binary if a step that only prepares a test fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func newClient(url, token string, options netbird.Options) *netbird.Client {
	options.URL, options.Token = url, must(netbird.NewToken(token))
	return must(netbird.New(options))
}

// startNetBird starts the simulator, or the server that NETBIRD_TEST_SERVER names.
func startNetBird(t *testing.T, options netbirdserver.Options) (*netbirdserver.Server, *netbird.Client) {
	server := must(netbirdserver.Start(t.Context(), options))
	t.Cleanup(server.Stop)
	return server, newClient(server.URL, server.Token, netbird.Options{})
}

// startStub serves what no NetBird would, and returns its URL.
func startStub(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func stubClient(t *testing.T, handler http.HandlerFunc) *netbird.Client {
	return newClient(startStub(t, handler), stubToken, netbird.Options{})
}

func wantClass(t *testing.T, err error, want netbird.Class) {
	t.Helper()
	if got := netbird.ClassOf(err); got != want {
		t.Fatalf("got class %d (%v), want %d", got, err, want)
	}
}

// furnished holds the ids of one object of each kind.
type furnished struct {
	group, key, network, router, resource, zone, record, policy, peer string
}

func furnish(t *testing.T, server *netbirdserver.Server, c *netbird.Client) (f furnished) {
	ctx := t.Context()
	f.group = must(c.CreateGroup(ctx, "devs")).ID
	key, secret, err := c.CreateSetupKey(ctx, netbird.SetupKeyRequest{Name: "key", AutoGroups: netbird.IDs{f.group}})
	f.key = must(key, err).ID
	f.peer = must(server.Enroll(ctx, string(secret), "laptop")).ID
	f.network = must(c.SaveNetwork(ctx, "", netbird.NetworkSettings{Name: "prod"})).ID
	f.router = must(c.SaveRouter(ctx, f.network, "", routerFor(f.group))).ID
	f.resource = must(c.SaveResource(ctx, f.network, "", resourceNamed("web", f.group))).ID
	f.zone = must(c.SaveZone(ctx, "", zoneAt("example.internal", f.group))).ID
	f.record = must(c.SaveRecord(ctx, f.zone, "", webRecord)).ID
	f.policy = must(c.SavePolicy(ctx, "", policyWith(toResource(f.group, f.resource)))).ID
	return f
}

var webRecord = netbird.RecordSettings{Name: "web.example.internal", Type: "A", Content: "10.0.0.1", TTL: 300}

func routerFor(group string) netbird.RouterSettings {
	return netbird.RouterSettings{PeerGroups: netbird.IDs{group}, Metric: 9999, Masquerade: true, Enabled: true}
}

func resourceNamed(name string, groups ...string) netbird.ResourceSettings {
	return netbird.ResourceSettings{Name: name, Address: "10.0.0.1/32", Enabled: true, Groups: groups}
}

func zoneAt(domain string, groups ...string) netbird.ZoneSettings {
	return netbird.ZoneSettings{Name: domain, Domain: domain, Enabled: true, DistributionGroups: groups}
}

func toResource(source, resource string) netbird.Rule {
	return netbird.Rule{
		Name: "rule", Enabled: true, Action: netbird.ActionAccept, Protocol: netbird.ProtocolTCP, Ports: []string{"443"},
		Sources: netbird.IDs{source}, DestinationResource: &netbird.ResourceReference{ID: resource, Type: "host"},
	}
}

func policyWith(rule netbird.Rule) netbird.PolicySettings {
	return netbird.PolicySettings{Name: "policy", Enabled: true, Rules: []netbird.Rule{rule}}
}

func serviceFor(resource string) netbird.ProxyServiceSettings {
	target := netbird.ProxyTarget{ID: resource, Type: "host", Path: "/api", Protocol: "http", Port: 80, Enabled: true}
	return netbird.ProxyServiceSettings{
		Name: "web", Domain: "web.proxy.example.test", Enabled: true, Auth: netbird.ProxyAuth{SSO: netbird.SSO{Enabled: true}},
		Targets: []netbird.ProxyTarget{target.KeepingPath()},
	}
}
