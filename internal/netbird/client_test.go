package netbird_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

func startProxy(t *testing.T, upstream string, options faultproxy.Options) *faultproxy.Proxy {
	proxy := must(faultproxy.Start(upstream, options))
	t.Cleanup(proxy.Close)
	return proxy
}

// firstRequest returns what a listing of the networks looks like to the server.
func firstRequest(t *testing.T, urlSuffix string, options netbird.Options) *http.Request {
	seen := make(chan *http.Request, 1)
	url := startStub(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r
		answering(200, "[]")(w, r)
	})
	must(newClient(url+urlSuffix, stubToken, options).Networks(t.Context()))
	return <-seen
}

func wantMessage(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestBaseURLForms(t *testing.T) {
	for suffix, want := range map[string]string{
		"":             "/api/networks",
		"/":            "/api/networks",
		"//":           "/api/networks",
		"/api":         "/api/networks",
		"/api/":        "/api/networks",
		"/?":           "/api/networks",
		" \n":          "/api/networks",
		"/netbird/":    "/netbird/api/networks",
		"/netbird/api": "/netbird/api/networks",
		"/myapi":       "/myapi/api/networks",
	} {
		if got := firstRequest(t, suffix, netbird.Options{}).RequestURI; got != want {
			t.Errorf("a URL that ends in %q asked for %s, want %s", suffix, got, want)
		}
	}
}

func TestABadURLIsRefusedWithoutRepeatingIt(t *testing.T) {
	for _, raw := range []string{
		"", "localhost", "localhost:443", "ftp://localhost", "https://", "https://:443", "https://localhost:port",
		"https://me:hunter2@localhost", "https://me:hunter2@local host", "https://localhost?token=hunter2", "https://localhost#peers",
	} {
		_, err := netbird.ParseURL(raw)
		if err == nil || !strings.Contains(err.Error(), "management URL") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", raw, err)
		}
	}
}

func TestRequestsNameTheTokenTheAgentAndTheTenant(t *testing.T) {
	request := firstRequest(t, "", netbird.Options{UserAgent: "netbird-operator/1.2.3", Account: "tenant&1"})
	got := []string{request.Header.Get("Authorization"), request.UserAgent(), request.URL.Query().Get("account")}
	if want := []string{"Token " + stubToken, "netbird-operator/1.2.3", "tenant&1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if agent := firstRequest(t, "", netbird.Options{}).UserAgent(); agent != "netbird-operator" {
		t.Errorf("the default User-Agent is %q", agent)
	}
}

func TestAnIDCannotReachAnotherPath(t *testing.T) {
	paths := make(chan string, 10)
	c := stubClient(t, func(w http.ResponseWriter, r *http.Request) {
		paths <- r.RequestURI
		answering(200, "{}")(w, r)
	})
	for _, id := range []string{"", ".", ".."} {
		wantClass(t, c.DeleteNetwork(t.Context(), id), netbird.Rejected)
		wantClass(t, c.DeleteRouter(t.Context(), id, "r1"), netbird.Rejected)
	}
	must(0, c.DeleteRouter(t.Context(), "{id}", "../x?y"))
	if got, want := <-paths, "/api/networks/%7Bid%7D/routers/..%2Fx%3Fy"; got != want {
		t.Errorf("the first request was for %s, want %s", got, want)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	var followed atomic.Int32
	elsewhere := startStub(t, func(http.ResponseWriter, *http.Request) { followed.Add(1) })
	for _, status := range []int{301, 302, 307, 308} {
		c := stubClient(t, http.RedirectHandler(elsewhere, status).ServeHTTP)
		wantClass(t, errorOf(c.Networks(t.Context())), netbird.Unavailable)
		wantClass(t, errorOf(c.CreateGroup(t.Context(), "devs")), netbird.Unavailable)
	}
	if n := followed.Load(); n > 0 {
		t.Errorf("%d redirects were followed", n)
	}
}

func TestTheTimeoutCoversHeadersAndBody(t *testing.T) {
	for _, sent := range []string{"", `[{"id":"n1"},`} {
		url := startStub(t, func(w http.ResponseWriter, r *http.Request) {
			if sent != "" {
				_, _ = io.WriteString(w, sent)
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
		})
		_, err := newClient(url, stubToken, netbird.Options{Timeout: 100 * time.Millisecond}).Networks(t.Context())
		wantClass(t, err, netbird.Unavailable)
		wantMessage(t, err, "no reply within 100ms")
	}
}

func TestACancelledWriteMayHaveBeenApplied(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := stubClient(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	wantClass(t, c.DeleteNetwork(ctx, "n1"), netbird.Unavailable)
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	t.Parallel()
	item := `{"id":"n1","padding":"` + strings.Repeat("x", 1<<20) + `"},`
	url := startStub(t, func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.WriteString(w, "[")
		for err == nil {
			_, err = io.WriteString(w, item)
		}
	})
	_, err := newClient(url, stubToken, netbird.Options{Timeout: 5 * time.Minute}).Networks(t.Context())
	wantClass(t, err, netbird.Unavailable)
	wantMessage(t, err, "larger than 64 MiB")
}

func TestAPostWithAnUnknownOutcomeIsNotRepeated(t *testing.T) {
	server, _ := startNetBird(t, netbirdserver.Options{})
	for name, fault := range map[string]faultproxy.Fault{
		"a lost reply": faultproxy.DropReply(), "half a reply": faultproxy.TruncateBody(),
		"a cut connection": faultproxy.Disconnect(), "a 503": faultproxy.Status(503),
	} {
		t.Run(name, func(t *testing.T) {
			proxy := startProxy(t, server.URL, faultproxy.Options{})
			c := newClient(proxy.URL, server.Token, netbird.Options{})
			// Go's transport repeats requests only on a connection that has been used before.
			must(c.Networks(t.Context()))
			proxy.Add(faultproxy.Rule{Once: true, Fault: fault})
			wantClass(t, errorOf(c.SaveNetwork(t.Context(), "", netbird.NetworkSettings{Name: name})), netbird.Unavailable)
			if writes := proxy.Requests().Writes(); len(writes) != 1 {
				t.Errorf("sent %v", writes)
			}
		})
	}
}

type requestLog struct{ requests, waits []string }

func (l *requestLog) Requested(method, route string, status int) {
	l.requests = append(l.requests, fmt.Sprint(method, " ", route, " ", status))
}

func (l *requestLog) Waited(priority netbird.Priority, _ time.Duration) {
	l.waits = append(l.waits, priority.String())
}

func TestARefusedPostIsSentAgainAndEachAttemptIsObserved(t *testing.T) {
	t.Parallel()
	server, _ := startNetBird(t, netbirdserver.Options{})
	proxy, log := startProxy(t, server.URL, faultproxy.Options{}), &requestLog{}
	c := newClient(proxy.URL, server.Token, netbird.Options{Observer: log})

	proxy.Add(faultproxy.Rule{Once: true, Fault: faultproxy.TooManyRequests()})
	network := must(c.SaveNetwork(t.Context(), "", netbird.NetworkSettings{Name: "prod"}))
	proxy.Down()
	wantClass(t, c.DeleteNetwork(netbird.WithPriority(t.Context(), netbird.Urgent), network.ID), netbird.Unavailable)

	if want := []string{"POST /networks 429", "POST /networks 200", "DELETE /networks/{id} 0"}; !slices.Equal(log.requests, want) {
		t.Errorf("observed %q, want %q", log.requests, want)
	}
	if want := []string{"normal", "normal", "urgent"}; !slices.Equal(log.waits, want) {
		t.Errorf("observed waits of %q, want %q", log.waits, want)
	}
	if network.Name != "prod" {
		t.Errorf("the second attempt lost its body: %+v", network)
	}
}

func TestAPrivateCA(t *testing.T) {
	upstream := startStub(t, answering(200, "[]"))
	proxy, another := startProxy(t, upstream, faultproxy.Options{TLS: true}), startProxy(t, upstream, faultproxy.Options{TLS: true})
	list := func(ca []byte) error {
		return errorOf(newClient(proxy.URL, stubToken, netbird.Options{CA: ca}).Networks(t.Context()))
	}
	wantMessage(t, list(nil), "--netbird-ca-file")
	wantMessage(t, list(another.CA), "--netbird-ca-file")
	if err := list(slices.Concat(another.CA, proxy.CA)); err != nil {
		t.Errorf("with a bundle that holds the CA: %v", err)
	}
	wantMessage(t, errorOf(netbird.New(netbird.Options{URL: proxy.URL, CA: []byte("not PEM")})), "no PEM certificate")
}

func TestConnectionErrorsNameTheirCause(t *testing.T) {
	plain := httptest.NewServer(answering(200, "[]"))
	list := func(url string) error {
		return errorOf(newClient(url, stubToken, netbird.Options{}).Networks(t.Context()))
	}
	wantMessage(t, list(strings.Replace(plain.URL, "http:", "https:", 1)), "speaks HTTP, not HTTPS")
	plain.Close()
	wantMessage(t, list(plain.URL), "connection refused")
}
