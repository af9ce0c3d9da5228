package testbed

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
)

// requestTimeout is how long a host waits for an answer, since a policy refuses by silence.
const requestTimeout = 2 * time.Second

// Get fetches the page at host:port over a new connection.
func (h *Host) Get(address string) (string, error) {
	// With keep-alive the client closes first, which spares Rootless routers their stall on a reused port.
	transport := &http.Transport{DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
		connection, err := h.Connect(network, address)
		return connection.Conn, err
	}}
	defer transport.CloseIdleConnections()
	return get(context.Background(), &http.Client{Transport: transport, Timeout: requestTimeout}, "http://"+address)
}

func get(ctx context.Context, client *http.Client, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("GET %s: %s", url, response.Status)
	}
	page, err := io.ReadAll(response.Body)
	return string(page), err
}

// Lookup returns a name's IPv4 addresses.
func (h *Host) Lookup(name string) ([]string, error) { return h.lookup("ip4", name) }

// LookupBoth returns those of both families.
func (h *Host) LookupBoth(name string) ([]string, error) { return h.lookup("ip", name) }

func (h *Host) lookup(family, name string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	return h.resolve(ctx, family, name)
}

// Connection is a connection to an echo port.
type Connection struct{ net.Conn }

// Connect opens a "tcp" or "udp" connection.
func (h *Host) Connect(network, address string) (Connection, error) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	connection, err := h.dial(ctx, network, address)
	return Connection{connection}, err
}

// Echo sends a message over a new connection, and expects it back.
func (h *Host) Echo(network, address string) error {
	connection, err := h.Connect(network, address)
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Echo()
}

// Echo sends a message, and expects it back.
func (c Connection) Echo() error {
	sent := rand.String(16)
	if err := c.SetDeadline(time.Now().Add(requestTimeout)); err != nil {
		return err
	}
	if _, err := io.WriteString(c, sent); err != nil {
		return err
	}
	// The answers to earlier messages that timed out come first.
	for received := make([]byte, len(sent)); string(received) != sent; {
		if _, err := io.ReadFull(c, received); err != nil {
			return err
		}
	}
	return nil
}
