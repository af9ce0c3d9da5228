// Package netbirdsim models one account of NetBird's management API in memory, with the real
// server's validation, messages and quirks. It injects no faults; package faultproxy does that.
package netbirdsim

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"
)

// The real server's defaults.
const (
	DefaultRateBurst         = 500
	DefaultEphemeralLifetime = 10 * time.Minute
)

// Options configure a Simulator. The zero value has no rate limit.
type Options struct {
	// RateRPM limits each token's requests per minute.
	RateRPM int
	// RateBurst is the size of each token's bucket.
	RateBurst int
	// EphemeralLifetime is how long an ephemeral peer may be offline before it is removed.
	EphemeralLifetime time.Duration
	// Now replaces the clock.
	Now func() time.Time
}

// Simulator is an http.Handler that serves /api and /_test.
type Simulator struct {
	mux        *http.ServeMux
	now        func() time.Time
	firstToken string

	// mu makes each request one transaction.
	mu      sync.Mutex
	account *account
	limiter *rateLimiter
}

// New returns a simulator with a fresh account.
func New(options Options) *Simulator {
	if options.RateBurst <= 0 {
		options.RateBurst = DefaultRateBurst
	}
	if options.EphemeralLifetime <= 0 {
		options.EphemeralLifetime = DefaultEphemeralLifetime
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Simulator{
		mux:     http.NewServeMux(),
		now:     options.Now,
		account: newAccount(options.Now().UTC(), options.EphemeralLifetime),
		limiter: newRateLimiter(options.RateRPM, options.RateBurst),
	}
	s.firstToken = s.account.addServiceUser("operator", roleAdmin).Token
	for _, route := range s.account.routes() {
		s.mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	// Without this the mux would answer a wrong method with 405, where NetBird says 404.
	s.mux.HandleFunc("/", http.NotFound)
	return s
}

// Token returns the token of the account's first service user, an admin.
func (s *Simulator) Token() string { return s.firstToken }

func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.Contains(r.URL.Path, "//") {
		location := url.URL{Path: path.Clean(r.URL.Path), RawQuery: r.URL.RawQuery}
		w.Header().Set("Location", location.String())
		w.WriteHeader(http.StatusMovedPermanently)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Simulator) serve(route route, w http.ResponseWriter, r *http.Request) {
	// Read before locking, so that a slow client holds up nobody else.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	status := http.StatusOK
	reply, refusal := s.transact(route, &call{Request: r, body: body})
	if refusal != nil && refusal.Message == "" {
		w.WriteHeader(refusal.Code)
		return
	}
	if refusal != nil {
		status = refusal.Code
		reply, _ = json.Marshal(refusal)
	}
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.Header().Set("X-Request-Id", newID())
	w.WriteHeader(status)
	_, _ = w.Write(append(reply, '\n'))
}

func (s *Simulator) transact(route route, c *call) ([]byte, *refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.account.now = s.now().UTC()
	s.account.removeLapsedPeers()
	if route.access != unauthenticated {
		if refused := s.admit(c, route.access); refused != nil {
			return nil, refused
		}
	}
	return route.endpoint(c)
}
