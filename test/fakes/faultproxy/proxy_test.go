package faultproxy_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// fixture is a proxy in front of a server that counts requests and echoes them.
type fixture struct {
	*faultproxy.Proxy
	served atomic.Int32
	// transport reuses no connection, so it repeats no request.
	transport *http.Transport
}

func start(t *testing.T, options faultproxy.Options) *fixture {
	t.Helper()
	f := &fixture{transport: &http.Transport{DisableKeepAlives: true}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.served.Add(1)
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/x-echo")
		_, _ = fmt.Fprintf(w, "%s %s %s %s", r.Method, r.URL.RequestURI(), r.Header.Get("Authorization"), body)
	}))
	t.Cleanup(server.Close)
	var err error
	if f.Proxy, err = faultproxy.Start(server.URL, options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

type outcome struct {
	Status      int
	ContentType string
	Body        string
	Broken      bool
}

func (f *fixture) send(ctx context.Context, method, path string) (outcome, error) {
	request, err := http.NewRequestWithContext(ctx, method, f.URL+path, strings.NewReader("{}"))
	if err != nil {
		return outcome{}, err
	}
	request.Header.Set("Authorization", "Token t")
	response, err := f.transport.RoundTrip(request)
	if err != nil {
		return outcome{Broken: true}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return outcome{response.StatusCode, response.Header.Get("Content-Type"), string(body), err != nil}, err
}

// statuses sends requests written as "METHOD /path"; 0 stands for a cut connection.
func (f *fixture) statuses(ctx context.Context, requests ...string) []int {
	var statuses []int
	for _, request := range requests {
		method, path, _ := strings.Cut(request, " ")
		got, _ := f.send(ctx, method, path)
		statuses = append(statuses, got.Status)
	}
	return statuses
}

func (f *fixture) postInBackground(ctx context.Context) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := f.send(ctx, http.MethodPost, "/api/groups")
		result <- err
	}()
	return result
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func TestForwardsAndRecords(t *testing.T) {
	f := start(t, faultproxy.Options{})
	got, _ := f.send(t.Context(), http.MethodPost, "/api/groups?account=a")
	expect(t, "reply", got, outcome{Status: 200, ContentType: "text/x-echo", Body: "POST /api/groups?account=a Token t {}"})
	f.statuses(t.Context(), "GET /api/peers", "DELETE /api/peers/p", "POST /_test/enroll")

	requests := f.Requests()
	expect(t, "writes", fmt.Sprint(requests.Writes()), "[POST /api/groups 200 DELETE /api/peers/p 200]")
	expect(t, "reads", fmt.Sprint(requests.Reads()), "[GET /api/peers 200]")
	expect(t, "second", fmt.Sprint(requests.Matching(faultproxy.Match{Nth: 2})), "[GET /api/peers 200]")
	expect(t, "query and body", requests[0].Query+requests[0].Body, "account=a{}")
	expect(t, "times ascend", requests[0].Time.Before(requests[2].Time), true)

	f.ResetRequests()
	expect(t, "requests after a reset", len(f.Requests()), 0)
}

func TestFaults(t *testing.T) {
	const json = "application/json; charset=UTF-8"
	for name, test := range map[string]struct {
		fault  faultproxy.Fault
		want   outcome
		served int32
	}{
		"rate limit": {faultproxy.TooManyRequests(), outcome{429, json, `{"message":"too many requests","code":429}` + "\n", false}, 0},
		"5xx":        {faultproxy.Status(502), outcome{502, json, `{"message":"bad gateway","code":502}` + "\n", false}, 0},
		"page": {faultproxy.HTMLPage(200), outcome{200, "text/html; charset=utf-8",
			"<!DOCTYPE html><html><body><h1>Please sign in</h1></body></html>\n", false}, 0},
		"disconnect": {faultproxy.Disconnect(), outcome{Broken: true}, 0},
		"lost reply": {faultproxy.DropReply(), outcome{Broken: true}, 1},
		"truncation": {faultproxy.TruncateBody(), outcome{200, "text/x-echo", "POST /api/gro", true}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, faultproxy.Options{})
			f.Add(faultproxy.Rule{Fault: test.fault})
			got, _ := f.send(t.Context(), http.MethodPost, "/api/groups")
			expect(t, "reply", got, test.want)
			expect(t, "requests served", f.served.Load(), test.served)
			expect(t, "recorded status", f.Requests()[0].Status, test.want.Status)
			expect(t, "recorded as served", f.Requests()[0].ServerStatus == 200, test.served == 1)
		})
	}
}

func TestMatching(t *testing.T) {
	requests := []string{"GET /api/groups", "POST /api/groups", "PUT /api/groups/g", "GET /api/groups/g", "POST /_test/token"}
	for name, test := range map[string]struct {
		rule faultproxy.Rule
		want []int
	}{
		"all of /api":  {faultproxy.Rule{}, []int{503, 503, 503, 503, 200}},
		"once":         {faultproxy.Rule{Once: true}, []int{503, 200, 200, 200, 200}},
		"method":       {faultproxy.Rule{Match: faultproxy.Match{Method: "POST"}}, []int{200, 503, 200, 200, 200}},
		"path":         {faultproxy.Rule{Match: faultproxy.Match{Path: "/api/groups/*"}}, []int{200, 200, 503, 503, 200}},
		"reads":        {faultproxy.Rule{Match: faultproxy.Match{Reads: true}}, []int{503, 200, 200, 503, 200}},
		"second write": {faultproxy.Rule{Match: faultproxy.Match{Writes: true, Nth: 2}}, []int{200, 200, 503, 200, 200}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, faultproxy.Options{})
			test.rule.Fault = faultproxy.Status(503)
			f.Add(test.rule)
			expect(t, "statuses", f.statuses(t.Context(), requests...), test.want)
		})
	}
}

func TestOverlappingFaultsTakeTurns(t *testing.T) {
	f := start(t, faultproxy.Options{})
	f.Add(faultproxy.Rule{Once: true, Fault: faultproxy.Status(500)})
	f.Add(faultproxy.Rule{Once: true, Fault: faultproxy.Status(503)})
	watcher := f.Add(faultproxy.Rule{})
	expect(t, "statuses", f.statuses(t.Context(), "GET /api/a", "GET /api/a", "GET /api/a"), []int{500, 503, 200})
	expect(t, "watcher's hits", watcher.Hits(), 3)
}

func TestDownUntilRemoved(t *testing.T) {
	f := start(t, faultproxy.Options{})
	outage := f.Down()
	expect(t, "while down", f.statuses(t.Context(), "GET /api/a", "POST /_test/token"), []int{0, 200})
	outage.Remove()
	outage.Remove()
	expect(t, "afterwards", f.statuses(t.Context(), "GET /api/a"), []int{200})
}

func TestHangEnds(t *testing.T) {
	for name, end := range map[string]func(*fixture){"removed": (*fixture).RemoveRules, "closed": (*fixture).Close} {
		t.Run(name, func(t *testing.T) {
			f := start(t, faultproxy.Options{})
			hang := f.Add(faultproxy.Rule{Fault: faultproxy.Hang()})
			result := f.postInBackground(t.Context())
			<-hang.Fired()
			end(f)
			expect(t, "the request failed", <-result != nil, true)
			expect(t, "requests served", f.served.Load(), 0)
		})
	}
}

func TestHoldCommitsAfterTheClientGaveUp(t *testing.T) {
	f := start(t, faultproxy.Options{})
	hold := &faultproxy.Hold{}
	rule := f.Add(faultproxy.Rule{Once: true, Fault: hold})
	ctx, giveUp := context.WithCancel(t.Context())
	result := f.postInBackground(ctx)
	<-rule.Fired()
	giveUp()
	expect(t, "the client waited until it gave up", errors.Is(<-result, context.Canceled), true)
	expect(t, "the retry", f.statuses(t.Context(), "POST /api/groups"), []int{200})
	expect(t, "served before the commit", f.served.Load(), 1)

	committed, err := hold.Commit()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the server's answer", committed[0].ServerStatus, 200)
	expect(t, "served after the commit", f.served.Load(), 2)
	_, err = hold.Commit()
	expect(t, "a second commit fails", err != nil, true)
}

func TestHoldCanFailTheClientAtOnce(t *testing.T) {
	f := start(t, faultproxy.Options{})
	hold := &faultproxy.Hold{CutConnection: true}
	f.Add(faultproxy.Rule{Fault: hold})
	expect(t, "statuses", f.statuses(t.Context(), "POST /api/a", "POST /api/b"), []int{0, 0})
	expect(t, "held", hold.Len(), 2)
	committed, _ := hold.Commit()
	expect(t, "committed", fmt.Sprint(committed), "[POST /api/a 0 POST /api/b 0]")
}

func TestCallbacksSurroundTheCommit(t *testing.T) {
	f := start(t, faultproxy.Options{})
	seen := make(chan string, 2)
	observe := func(faultproxy.Request) {
		r := f.Requests()[0]
		seen <- fmt.Sprintf("served %d, server said %d, client got %d", f.served.Load(), r.ServerStatus, r.Status)
	}
	f.Add(faultproxy.Rule{Before: observe, After: observe})
	expect(t, "statuses", f.statuses(t.Context(), "POST /api/groups"), []int{200})
	expect(t, "before", <-seen, "served 0, server said 0, client got 0")
	expect(t, "after", <-seen, "served 1, server said 200, client got 0")
}

func TestTLSNeedsThePrivateCA(t *testing.T) {
	f := start(t, faultproxy.Options{TLS: true})
	_, err := f.send(t.Context(), http.MethodGet, "/api/groups")
	var unverified *tls.CertificateVerificationError
	expect(t, "refused without the CA", errors.As(err, &unverified), true)

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(f.CA)
	f.transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	expect(t, "with the CA", f.statuses(t.Context(), "GET /api/groups"), []int{200})
}
