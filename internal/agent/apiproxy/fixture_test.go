package apiproxy

import (
	"cmp"
	"crypto/x509"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

var (
	// The proxy listens on 127.0.0.1, which it refuses as its own.
	laptop = netip.MustParseAddr("127.0.0.2")
	ada    = identity.Identity{User: "ada", Groups: []string{"All", "Équipe réseau"}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func directoryOf(who identity.Identity, age time.Duration) identity.Directory {
	return identity.Directory{ListedAt: time.Now().Add(-age), ByAddress: map[netip.Addr]*identity.Identity{laptop: &who}}
}

// lines receives each log line.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

// fixture is a proxy that knows ada at the laptop's address, in front of a stand-in for the API server.
type fixture struct {
	t         *testing.T
	callers   *Callers
	url       string
	tokenFile string
	log       lines
}

func start(t *testing.T, apiServer http.HandlerFunc) *fixture {
	backend := httptest.NewUnstartedServer(apiServer)
	backend.EnableHTTP2 = true
	backend.StartTLS()
	t.Cleanup(backend.Close)
	roots := x509.NewCertPool()
	roots.AddCert(backend.Certificate())

	f := &fixture{t: t, callers: NewCallers(), tokenFile: filepath.Join(t.TempDir(), "token"), log: make(lines, 100)}
	f.setToken("own-token")
	f.callers.Update(directoryOf(ada, 0))
	front := httptest.NewServer(NewHandler(f.callers, must(NewUpstream(backend.URL+"/", roots, f.tokenFile)), slog.New(slog.NewJSONHandler(f.log, nil))))
	t.Cleanup(front.Close)
	f.url = front.URL
	return f
}

func (f *fixture) setToken(token string) { must(0, os.WriteFile(f.tokenFile, []byte(token), 0o600)) }

func (f *fixture) getFrom(source netip.Addr, path string, header http.Header) *http.Response {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: source.AsSlice()}}
	request := must(http.NewRequestWithContext(f.t.Context(), http.MethodGet, f.url+path, nil))
	if header != nil {
		request.Header, request.Host = header, cmp.Or(header.Get("Host"), request.Host)
	}
	return must((&http.Transport{DialContext: dialer.DialContext, DisableCompression: true}).RoundTrip(request))
}

func (f *fixture) statusOf(source netip.Addr, path string, header http.Header) int {
	reply := f.getFrom(source, path, header)
	defer reply.Body.Close()
	return reply.StatusCode
}
