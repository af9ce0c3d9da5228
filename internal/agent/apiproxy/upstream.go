package apiproxy

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"k8s.io/client-go/transport"
)

// Upstream is the API server, and the proxy's own token for it.
type Upstream struct {
	url    *url.URL
	tokens transport.ResettableTokenSource
	// HTTP/2 has no upgrades, so they have a transport of their own.
	requests, upgrades *http.Transport
}

// NewUpstream reads the token file again every minute, and after a refusal.
func NewUpstream(server string, roots *x509.CertPool, tokenFile string) (*Upstream, error) {
	parsed, err := url.Parse(server)
	if err != nil || parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
		return nil, fmt.Errorf("the API server must be an https URL without a user, such as %s", "https://api.example.com:6443")
	}
	newTransport := func(http2 bool) *http.Transport {
		return &http.Transport{
			DialContext:     (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, TLSHandshakeTimeout: 10 * time.Second,
			ForceAttemptHTTP2: http2, HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			// Whether to compress is the caller's choice.
			DisableCompression: true, MaxIdleConnsPerHost: 32, IdleConnTimeout: 90 * time.Second,
		}
	}
	return &Upstream{url: parsed, tokens: transport.NewCachedFileTokenSource(tokenFile), requests: newTransport(true), upgrades: newTransport(false)}, nil
}

func (u *Upstream) token() (string, error) {
	token, err := u.tokens.Token()
	if err != nil {
		return "", fmt.Errorf("reading the proxy's token: %w", err)
	}
	return token.AccessToken, nil
}

// RoundTrip follows no redirect, so the token goes nowhere else.
func (u *Upstream) RoundTrip(r *http.Request) (*http.Response, error) {
	via, startedAt := u.requests, time.Now()
	if r.Header.Get("Upgrade") != "" {
		via = u.upgrades
	}
	reply, err := via.RoundTrip(r)
	if err == nil && reply.StatusCode == http.StatusUnauthorized {
		u.tokens.ResetTokenOlderThan(startedAt)
	}
	return reply, err
}
