// Package faultproxy is a reverse proxy that sits between the operator and a NetBird server. It
// records every request under /api and makes the chosen ones go wrong; other paths pass through.
//
//	proxy, err := faultproxy.Start(server.URL, faultproxy.Options{})
//	defer proxy.Close()
//	lost := proxy.Add(faultproxy.Rule{
//		Match: faultproxy.Match{Writes: true, Nth: 3},
//		Fault: faultproxy.DropReply(),
//	})
//	<-lost.Fired()
package faultproxy

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Options configure a Proxy.
type Options struct {
	// TLS serves HTTPS, with a certificate from a private CA made for this proxy alone.
	TLS bool
}

// Proxy listens on loopback. It is safe for concurrent use.
type Proxy struct {
	// URL stands in for the server's.
	URL string
	// CA is the private CA's certificate in PEM, with Options.TLS.
	CA []byte

	upstream    *url.URL
	transport   *http.Transport
	passThrough http.Handler
	server      *http.Server
	// lifetime ends with Close.
	lifetime context.Context
	end      context.CancelFunc

	mu       sync.Mutex
	rules    []*ActiveRule
	requests []*Request
}

// Start serves a proxy for the server at upstreamURL.
func Start(upstreamURL string, options Options) (*Proxy, error) {
	upstream, err := url.Parse(upstreamURL)
	if err != nil || upstream.Host == "" {
		return nil, fmt.Errorf("%q is not a server's URL", upstreamURL)
	}
	p := &Proxy{upstream: upstream, transport: &http.Transport{MaxIdleConnsPerHost: 32, DisableCompression: true}}
	listener, err := p.listen(options)
	if err != nil {
		return nil, fmt.Errorf("starting the fault proxy: %w", err)
	}
	// Broken connections are the purpose here, and not worth a line each.
	silent := log.New(io.Discard, "", 0)
	p.passThrough = &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		Transport: p.transport,
		ErrorLog:  silent,
	}
	p.lifetime, p.end = context.WithCancel(context.Background())
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ErrorLog: silent, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

func (p *Proxy) listen(options Options) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if !options.TLS {
		p.URL = "http://" + listener.Addr().String()
		return listener, nil
	}
	certificate, ca, err := issueLoopbackCertificate()
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	p.URL, p.CA = "https://"+listener.Addr().String(), ca
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), nil
}

// Close stops serving and cuts every connection, hung ones included.
func (p *Proxy) Close() {
	p.end()
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		p.passThrough.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		cutConnection()
	}
	x := p.begin(w, r, body)
	for _, rule := range x.rules {
		if rule.spec.Before != nil {
			rule.spec.Before(x.request())
		}
	}
	if x.fault != nil {
		x.fault.inject(x)
		return
	}
	x.deliver(x.mustForward())
}

// begin records a request and picks its rules in one step, so that "the nth" is the nth recorded.
func (p *Proxy) begin(w http.ResponseWriter, r *http.Request, body []byte) *exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	record := &Request{
		Time: time.Now(), Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery,
		Header: r.Header.Clone(), Body: string(body),
	}
	p.requests = append(p.requests, record)
	x := &exchange{proxy: p, client: w, clientGone: r.Context().Done(), record: record}
	for _, rule := range p.rules {
		if rule.claim(*record, x.fault != nil) {
			rule.apply(x)
		}
	}
	return x
}
