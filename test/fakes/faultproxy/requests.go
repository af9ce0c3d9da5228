package faultproxy

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Request is the record of one request under /api.
type Request struct {
	// Time is when it arrived.
	Time   time.Time
	Method string
	// Path starts with /api and has no query.
	Path   string
	Query  string
	Header http.Header
	Body   string
	// Status is what the client was sent; 0 if nothing was, or not yet.
	Status int
	// ServerStatus is what the server answered; 0 if it was not asked, or has not answered.
	ServerStatus int
}

// IsWrite reports whether the request could change the account.
func (r Request) IsWrite() bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

func (r Request) String() string { return fmt.Sprintf("%s %s %d", r.Method, r.Path, r.Status) }

// Requests are in the order of arrival.
type Requests []Request

// Reads returns the requests that are not writes.
func (all Requests) Reads() Requests { return all.Matching(Match{Reads: true}) }

// Writes returns the requests that could change the account.
func (all Requests) Writes() Requests { return all.Matching(Match{Writes: true}) }

// Between returns the requests that arrived after start and before end.
func (all Requests) Between(start, end time.Time) Requests {
	return slices.DeleteFunc(slices.Clone(all), func(r Request) bool { return !r.Time.After(start) || !r.Time.Before(end) })
}

// Since returns the requests that arrived after start.
func (all Requests) Since(start time.Time) Requests { return all.Between(start, time.Now()) }

// Matching returns the requests that match selects.
func (all Requests) Matching(match Match) Requests {
	selected := slices.DeleteFunc(slices.Clone(all), func(r Request) bool { return !match.describes(r) })
	switch {
	case match.Nth <= 0:
		return selected
	case match.Nth > len(selected):
		return nil
	}
	return selected[match.Nth-1 : match.Nth]
}

// Requests returns what has arrived since the last ResetRequests, answered or not.
func (p *Proxy) Requests() Requests {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := make(Requests, len(p.requests))
	for i, request := range p.requests {
		requests[i] = *request
	}
	return requests
}

// ResetRequests forgets the requests so far. Rules are not affected.
func (p *Proxy) ResetRequests() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}
