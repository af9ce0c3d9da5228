package netbird

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// listWithoutNetwork fails every dial with dialErr, and returns the address that was asked for.
func listWithoutNetwork(t *testing.T, url string, dialErr error) (dialled string, err error) {
	token, err := NewToken("token")
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(Options{URL: url, Token: token})
	if err != nil {
		t.Fatal(err)
	}
	c.http.Transport.(*http.Transport).DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = address
		return nil, dialErr
	}
	_, err = c.Networks(t.Context())
	return dialled, err
}

func TestProxyEnvironment(t *testing.T) {
	const proxy = "proxy.invalid:3128"
	// net/http reads the variables once in a process.
	if os.Getenv("HTTPS_PROXY") != "http://"+proxy {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = []string{"HTTPS_PROXY=http://" + proxy, "NO_PROXY=.direct.invalid"}
		if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	for url, want := range map[string]string{"https://netbird.invalid": proxy, "https://netbird.direct.invalid": "netbird.direct.invalid:443"} {
		if dialled, _ := listWithoutNetwork(t, url, net.ErrClosed); dialled != want {
			t.Errorf("%s was sought at %s, want %s", url, dialled, want)
		}
	}
}

func TestALookupFailureIsWordedAlikeEachTime(t *testing.T) {
	lookup := &net.DNSError{Name: "netbird.invalid", Err: "read udp 127.0.0.1:49152: i/o timeout", IsTimeout: true}
	_, err := listWithoutNetwork(t, "https://netbird.invalid", lookup)
	if want := "GET /networks: cannot reach netbird.invalid: cannot resolve netbird.invalid"; ClassOf(err) != Unavailable || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
