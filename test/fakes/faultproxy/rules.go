package faultproxy

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Match selects requests. Every field that is set must agree; the zero value selects all.
type Match struct {
	Method string
	// Path is a pattern for path.Match, such as /api/networks/*/resources.
	Path string
	// Body is a text that the request's body must hold.
	Body   string
	Reads  bool
	Writes bool
	// Nth selects only the nth, from 1, of the requests that the other fields select.
	// A rule counts from when it is added.
	Nth int
}

// describes looks at every field but Nth.
func (m Match) describes(r Request) bool {
	pathMatches, _ := path.Match(m.Path, r.Path)
	return (m.Method == "" || m.Method == r.Method) &&
		(m.Path == "" || pathMatches) &&
		strings.Contains(r.Body, m.Body) &&
		(!m.Reads || !r.IsWrite()) &&
		(!m.Writes || r.IsWrite())
}

// Rule says what happens to the requests that it matches. If several rules match, all their
// functions are called, and of those with a Fault only the one added first applies.
//
// Before and After hold the request up while they run. They run on the proxy's goroutines, at
// the same time if requests overlap, and may call the proxy's methods. A panic in one only cuts
// the connection, so they should note what they find for the test to assert.
type Rule struct {
	Match Match
	// Once applies the rule to one request only. Otherwise it lasts until it is removed.
	Once bool
	// Fault may be nil, for a rule that only watches.
	Fault Fault
	// Before is called before the server, or the fault, gets the request.
	Before func(Request)
	// After is called when the server has answered, and the client has not yet heard.
	After func(Request)
}

// ActiveRule is a rule that has been added to a proxy.
type ActiveRule struct {
	proxy   *Proxy
	spec    Rule
	fired   chan struct{}
	removed chan struct{}

	// Guarded by the proxy's lock.
	matched, applied int
}

// Add puts a rule in force. It panics on a malformed pattern, which would never match.
func (p *Proxy) Add(rule Rule) *ActiveRule {
	if _, err := path.Match(rule.Match.Path, ""); err != nil {
		panic(fmt.Sprintf("faultproxy: path %q: %v", rule.Match.Path, err))
	}
	active := &ActiveRule{proxy: p, spec: rule, fired: make(chan struct{}), removed: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, active)
	return active
}

// Down cuts the connection of every request under /api, until the rule is removed.
func (p *Proxy) Down() *ActiveRule { return p.Add(Rule{Fault: Disconnect()}) }

// RemoveRules removes every rule.
func (p *Proxy) RemoveRules() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, rule := range p.rules {
		close(rule.removed)
	}
	p.rules = nil
}

// Remove ends the rule, and cuts the connections that it keeps hanging. It may be called again.
func (r *ActiveRule) Remove() {
	r.proxy.mu.Lock()
	defer r.proxy.mu.Unlock()
	if i := slices.Index(r.proxy.rules, r); i >= 0 {
		r.proxy.rules = slices.Delete(r.proxy.rules, i, i+1)
		close(r.removed)
	}
}

// Fired is closed when the first request that the rule applies to arrives.
func (r *ActiveRule) Fired() <-chan struct{} { return r.fired }

// Hits returns how many requests the rule has been applied to.
func (r *ActiveRule) Hits() int {
	r.proxy.mu.Lock()
	defer r.proxy.mu.Unlock()
	return r.applied
}

// claim reports whether the rule applies to a request, and counts it. A request that already
// has a fault is left uncounted by a rule with another, so no fault is spent without effect.
func (r *ActiveRule) claim(request Request, faulted bool) bool {
	if !r.spec.Match.describes(request) || (faulted && r.spec.Fault != nil) {
		return false
	}
	r.matched++
	nth := r.spec.Match.Nth
	return (nth <= 0 || r.matched == nth) && (!r.spec.Once || r.applied == 0)
}

func (r *ActiveRule) apply(x *exchange) {
	x.rules = append(x.rules, r)
	if r.spec.Fault != nil {
		x.fault, x.faultRemoved = r.spec.Fault, r.removed
	}
	// Before the rule fires, so that whoever waits for that can commit at once.
	if hold, holds := r.spec.Fault.(*Hold); holds {
		hold.keep(x)
	}
	if r.applied++; r.applied == 1 {
		close(r.fired)
	}
}
