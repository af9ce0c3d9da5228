package apiproxy

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/identity"
)

const (
	// A request from a new address waits this long for the operator to tell who it is.
	newCallerPatience = 5 * time.Second
	// An address that stays unknown has the operator asked once in this time.
	askAgainAfter = time.Minute
	maxUnknown    = 4096
)

var (
	errUnknown = errors.New("NetBird has no active user or peer at your address: the login has expired, the user is blocked, or the peer is too new")
	errStale   = errors.New("the proxy has not heard from the NetBird operator for an hour, or ever, so it cannot tell who you are")
	errRevoked = errors.New("your NetBird user or groups have changed")
)

// Callers knows who is behind each address, and ends their requests when that stops being true.
type Callers struct {
	// asks has a value while the operator is still to be asked about an unknown address.
	asks chan struct{}

	mu        sync.Mutex
	byAddress map[netip.Addr]*identity.Identity
	expiresAt time.Time
	expiry    *time.Timer
	// updated is closed and replaced with each directory.
	updated  chan struct{}
	askedAt  map[netip.Addr]time.Time
	inFlight map[*admission]struct{}
}

// admission is a request under way.
type admission struct {
	address netip.Addr
	who     identity.Identity
	end     context.CancelCauseFunc
}

// NewCallers knows nobody until Update.
func NewCallers() *Callers {
	return &Callers{
		asks: make(chan struct{}, 1), updated: make(chan struct{}),
		askedAt: map[netip.Addr]time.Time{}, inFlight: map[*admission]struct{}{},
	}
}

// Update replaces what is known.
func (c *Callers) Update(directory identity.Directory) {
	// A time in the future, as from a wrong clock, earns no more than the usual.
	left := min(time.Until(directory.ListedAt.Add(identity.MaxAge)), identity.MaxAge)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byAddress, c.expiresAt = directory.ByAddress, time.Now().Add(max(left, 0))
	if c.expiry != nil {
		c.expiry.Stop()
	}
	c.expiry = time.AfterFunc(left, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.endRevoked()
	})
	c.endRevoked()
	close(c.updated)
	c.updated = make(chan struct{})
}

// IsFresh says whether anybody can be let in.
func (c *Callers) IsFresh() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.expiresAt)
}

// lookUp needs c.mu.
func (c *Callers) lookUp(address netip.Addr) (identity.Identity, error) {
	switch who := c.byAddress[address]; {
	case !time.Now().Before(c.expiresAt):
		return identity.Identity{}, errStale
	case who == nil:
		return identity.Identity{}, errUnknown
	default:
		return *who, nil
	}
}

// endRevoked needs c.mu. The API server authorises a watch or an exec only when it begins.
func (c *Callers) endRevoked() {
	for request := range c.inFlight {
		if who, err := c.lookUp(request.address); err != nil {
			request.end(err)
		} else if !who.Includes(request.who) {
			request.end(errRevoked)
		}
	}
}

// admit returns who is calling, and calls end if that changes before release is called.
func (c *Callers) admit(ctx context.Context, address netip.Addr, end context.CancelCauseFunc) (who identity.Identity, release func(), err error) {
	request := &admission{address: address, end: end}
	for {
		updated, waitUntil, err := c.tryAdmit(request)
		if err == nil {
			return request.who, func() { c.release(request) }, nil
		}
		if !time.Now().Before(waitUntil) {
			return who, nil, err
		}
		select {
		case <-updated:
		case <-time.After(time.Until(waitUntil)):
		case <-ctx.Done():
			return who, nil, err
		}
	}
}

func (c *Callers) tryAdmit(request *admission) (updated <-chan struct{}, waitUntil time.Time, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch request.who, err = c.lookUp(request.address); {
	case err == nil:
		c.inFlight[request] = struct{}{}
	case errors.Is(err, errUnknown):
		waitUntil = c.askAbout(request.address).Add(newCallerPatience)
	}
	return c.updated, waitUntil, err
}

func (c *Callers) release(request *admission) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.inFlight, request)
}

// askAbout needs c.mu. It returns when the operator was last asked for the address's sake.
func (c *Callers) askAbout(address netip.Addr) time.Time {
	if at := c.askedAt[address]; time.Since(at) < askAgainAfter {
		return at
	}
	maps.DeleteFunc(c.askedAt, func(_ netip.Addr, at time.Time) bool { return time.Since(at) >= askAgainAfter })
	if len(c.askedAt) >= maxUnknown {
		return time.Time{}
	}
	c.askedAt[address] = time.Now()
	select {
	case c.asks <- struct{}{}:
	default:
	}
	return c.askedAt[address]
}
