// Package netbird is a client for the calls that the operator makes to NetBird's management API.
package netbird

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-logr/logr"
)

// Defaults, chosen to stay inside NetBird Cloud's 120 requests a minute with a burst of 1,200.
const (
	DefaultURL       = "https://api.netbird.io"
	DefaultRateLimit = 100
	DefaultRateBurst = 1000
	DefaultTimeout   = 30 * time.Second
)

const (
	// A peer takes about a kilobyte, so this fits accounts far beyond any known one.
	maxPeersReply = 256 << 20
	maxReply      = 64 << 20
	// A refused request leaves nothing behind, so even a POST may be sent again after a 429.
	attemptsWhenRefused = 3
)

// Observer is told about every request, for metrics.
type Observer interface {
	// Requested reports a finished request. Status is 0 when there was no reply.
	Requested(method, route string, status int)
	// Waited reports how long a request queued in the limiter.
	Waited(priority Priority, wait time.Duration)
}

// Options configure a Client. Only URL and Token are required.
type Options struct {
	URL   string
	Token *Token
	// Account picks an MSP tenant.
	Account string
	// CA holds PEM certificates to trust beside the system's.
	CA        []byte
	UserAgent string
	Timeout   time.Duration
	// RateLimit is in requests a minute.
	RateLimit int
	RateBurst int
	Observer  Observer
	// Fence, if set, keeps anything from being sent while it returns an error.
	Fence func() error
}

// Client calls NetBird. It is safe for concurrent use.
type Client struct {
	options Options
	base    *url.URL
	http    *http.Client
	limiter *limiter
	// guarded is nil unless Guard was called.
	guarded *guardedAccount
}

// New checks the options and returns a client. It makes no request.
func New(options Options) (*Client, error) {
	base, err := ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(options.CA)
	if err != nil {
		return nil, err
	}
	if options.Fence != nil {
		transport.DialContext = fencedDialer(options.Fence)
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &Client{
		options: options,
		base:    base,
		limiter: newLimiter(cmp.Or(options.RateLimit, DefaultRateLimit), cmp.Or(options.RateBurst, DefaultRateBurst)),
		http: &http.Client{
			Transport: transport,
			Timeout:   options.Timeout,
			// A redirect could carry the token elsewhere, or turn one object's URL into a collection's.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// SpareIn returns how long it will be until that many Background requests can be sent. Zero is now.
func (c *Client) SpareIn(requests int) time.Duration { return c.limiter.spareIn(requests) }

// ParseURL checks a management URL and returns it without a trailing slash or /api.
func ParseURL(raw string) (*url.URL, error) {
	// No error repeats the URL, which may hold a password.
	base, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err != nil, base.Scheme != "http" && base.Scheme != "https", base.Hostname() == "":
		return nil, errors.New("the management URL must have the form https://host[:port][/path]")
	case base.User != nil:
		return nil, errors.New("the management URL must not hold a user or a password")
	case base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("the management URL must not have a query or a fragment")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/api")
	base.RawPath, base.ForceQuery = "", false
	return base, nil
}

func newTransport(ca []byte) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     90 * time.Second,
		// Without pings, every request would keep timing out on one dead connection.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
	if len(ca) == 0 {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(ca) {
		return nil, errors.New("the CA file holds no PEM certificate")
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
}

// call is one API operation. Route is a template, such as /networks/{id}, with one {id} for each of ids.
type call struct {
	method string
	route  string
	ids    []string
	body   []byte
	query  url.Values
	// token, if set, is sent in place of the current one, and without asking the AccountGuard.
	token string
}

func (c call) String() string { return c.method + " " + c.route }

// subject is the id of the object that the call is about, if it is about one.
func (c call) subject() string {
	if !strings.HasSuffix(c.route, "{id}") {
		return ""
	}
	return c.ids[len(c.ids)-1]
}

func (c *Client) url(op call) (string, error) {
	path := op.route
	for _, id := range op.ids {
		if strings.Trim(id, ".") == "" {
			return "", &Error{Class: Rejected, Call: op.String(), Message: fmt.Sprintf("%q is not an id", id)}
		}
		path = strings.Replace(path, "{id}", url.PathEscape(id), 1)
	}
	query := url.Values{}
	maps.Copy(query, op.query)
	if c.options.Account != "" {
		query.Set("account", c.options.Account)
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return c.base.String() + "/api" + path, nil
}

func (c *Client) do(ctx context.Context, op call, decode func(*json.Decoder) error) error {
	target, err := c.url(op)
	if err != nil {
		return err
	}
	if op.token == "" {
		op.token = c.options.Token.current()
		if err := c.admit(ctx, op.token); err != nil {
			return err
		}
	}
	priority := PriorityOf(ctx)
	for attempt := 1; ; attempt++ {
		queued := time.Now()
		if err := c.limiter.wait(ctx, priority); err != nil {
			return err
		}
		sent := time.Now()
		if c.options.Observer != nil {
			c.options.Observer.Waited(priority, sent.Sub(queued))
		}
		err := c.send(ctx, op, target, decode)
		// Bodies and headers stay out of the log: they hold the token and setup keys.
		logr.FromContextOrDiscard(ctx).V(1).Info("NetBird request", "call", op.String(), "ids", op.ids,
			"priority", priority.String(), "waited", sent.Sub(queued), "took", time.Since(sent), "error", err)
		if ClassOf(err) != RateLimited {
			c.limiter.accepted()
			return err
		}
		c.limiter.refused(sent)
		if attempt == attemptsWhenRefused {
			return err
		}
	}
}

func (c *Client) send(ctx context.Context, op call, target string, decode func(*json.Decoder) error) error {
	request, err := http.NewRequestWithContext(ctx, op.method, target, bytes.NewReader(op.body))
	if err != nil {
		return fmt.Errorf("building %s: %w", op, err)
	}
	if c.options.Fence != nil {
		if err := c.options.Fence(); err != nil {
			return &Error{Class: Unavailable, Call: op.String(), Message: err.Error(), Cause: err}
		}
	}
	request.Header.Set("Authorization", "Token "+op.token)
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", cmp.Or(c.options.UserAgent, "netbird-operator"))
	if op.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}

	response, err := c.http.Do(request)
	if err != nil {
		c.observe(op, 0)
		return c.unavailable(op, err)
	}
	defer func() { _ = response.Body.Close() }()
	c.observe(op, response.StatusCode)
	if response.StatusCode != http.StatusOK {
		return classify(op, response, op.token)
	}

	limit := int64(maxReply)
	if op.route == peersRoute {
		limit = maxPeersReply
	}
	decoder := json.NewDecoder(http.MaxBytesReader(nil, response.Body, limit))
	if err := decode(decoder); err != nil {
		return c.unreadable(op, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return c.unreadable(op, err)
	}
	return nil
}

func (c *Client) observe(op call, status int) {
	if c.options.Observer != nil {
		c.options.Observer.Requested(op.method, op.route, status)
	}
}
