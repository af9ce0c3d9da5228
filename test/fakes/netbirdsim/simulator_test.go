package netbirdsim_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/test/fakes/netbirdsim"
)

// client calls a simulator in process, on a clock that the test moves.
type client struct {
	testing.TB
	simulator *netbirdsim.Simulator
	now       time.Time
}

func newClient(tb testing.TB) *client {
	c := &client{TB: tb, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	c.simulator = netbirdsim.New(netbirdsim.Options{Now: func() time.Time { return c.now }})
	return c
}

type object struct {
	ID      string    `json:"id"`
	Key     string    `json:"key"`
	Expires time.Time `json:"expires"`
}

func (c *client) expect(status int, method, path, body string, args ...any) []byte {
	c.Helper()
	request := httptest.NewRequest(method, path, strings.NewReader(fmt.Sprintf(body, args...)))
	request.Header.Set("Authorization", "Token "+c.simulator.Token())
	response := httptest.NewRecorder()
	c.simulator.ServeHTTP(response, request)
	if response.Code != status {
		c.Fatalf("%s %s: got %d %s, want %d", method, path, response.Code, response.Body, status)
	}
	return response.Body.Bytes()
}

func (c *client) post(path, body string, args ...any) (created object) {
	c.Helper()
	if err := json.Unmarshal(c.expect(http.StatusOK, http.MethodPost, path, body, args...), &created); err != nil {
		c.Fatal(err)
	}
	return created
}

func TestAccountParameterIsAccepted(t *testing.T) {
	c := newClient(t)
	group := c.post("/api/groups?account=tenant", `{"name":"g"}`)
	c.expect(http.StatusOK, http.MethodGet, "/api/groups/"+group.ID+"?account=tenant", "")
}

func TestSetupKeyExpiresOnTime(t *testing.T) {
	c := newClient(t)
	key := c.post("/api/setup-keys", `{"name":"k","type":"reusable","expires_in":60}`)
	if want := c.now.Add(time.Minute); !key.Expires.Equal(want) {
		t.Errorf("the key expires at %s, want %s", key.Expires, want)
	}
	c.now = key.Expires.Add(-time.Second)
	c.post("/_test/enroll", `{"setup_key":%q,"hostname":"early"}`, key.Key)
	c.now = key.Expires.Add(time.Second)
	c.expect(http.StatusNotFound, http.MethodPost, "/_test/enroll", `{"setup_key":%q,"hostname":"late"}`, key.Key)
}

func TestEphemeralLifetimeRunsFromTheLastDisconnection(t *testing.T) {
	c := newClient(t)
	key := c.post("/api/setup-keys", `{"name":"k","type":"reusable","ephemeral":true}`)
	peer := c.post("/_test/enroll", `{"setup_key":%q,"hostname":"pod"}`, key.Key)
	for _, connected := range []bool{true, false} {
		c.now = c.now.Add(netbirdsim.DefaultEphemeralLifetime - time.Second)
		c.post("/_test/connected", `{"id":%q,"connected":%t}`, peer.ID, connected)
	}
	c.now = c.now.Add(netbirdsim.DefaultEphemeralLifetime - time.Second)
	c.expect(http.StatusOK, http.MethodGet, "/api/peers/"+peer.ID, "")
	c.now = c.now.Add(time.Second)
	c.expect(http.StatusNotFound, http.MethodGet, "/api/peers/"+peer.ID, "")
}

// BenchmarkLargeAccount fills one group, one zone and one network, lists everything and deletes
// it again. The time per Service should be about the same at both sizes.
func BenchmarkLargeAccount(b *testing.B) {
	for _, services := range []int{300, 3000} {
		b.Run(fmt.Sprint(services, "_services"), func(b *testing.B) {
			for b.Loop() {
				fillListAndEmpty(newClient(b), services, services*10/3)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*services), "µs/service")
		})
	}
}

func fillListAndEmpty(c *client, services, peers int) {
	group := c.post("/api/groups", `{"name":"g"}`).ID
	key := c.post("/api/setup-keys", `{"name":"k","type":"reusable","auto_groups":[%q]}`, group).Key
	resources := "/api/networks/" + c.post("/api/networks", `{"name":"n"}`).ID + "/resources"
	zone := c.post("/api/dns/zones", `{"name":"z","domain":"example","distribution_groups":[%q]}`, group).ID

	var created []string
	create := func(path, body string, args ...any) string {
		id := c.post(path, body, args...).ID
		created = append(created, path+"/"+id)
		return id
	}
	for i := range services {
		resource := create(resources, `{"name":"r%d","address":"10.0.0.1","groups":[%q]}`, i, group)
		create("/api/dns/zones/"+zone+"/records", `{"name":"r%d.example","type":"A","content":"10.0.0.1"}`, i)
		create("/api/policies", `{"name":"p","enabled":true,"rules":[{"enabled":true,"action":"accept","protocol":"tcp",
			"sources":[%q],"destinationResource":{"id":%q,"type":"host"}}]}`, group, resource)
	}
	for range peers {
		created = append(created, "/api/peers/"+c.post("/_test/enroll", `{"setup_key":%q,"hostname":"pod"}`, key).ID)
	}
	for _, collection := range []string{"groups", "networks", "networks/resources", "dns/zones", "policies", "peers"} {
		c.expect(http.StatusOK, http.MethodGet, "/api/"+collection, "")
	}
	for _, path := range created {
		c.expect(http.StatusOK, http.MethodDelete, path, "")
	}
}
