package apiproxy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

const (
	// A request from a new address waits this long for the operator to tell who it is.
	newCallerPatience = 5 * time.Second
	// An address that stays unknown has the operator asked once in this time.
	askAgainAfter = time.Minute
	maxUnknown    = 4096
)

var (
	errUnknown = errors.New("the proxy knows no NetBird peer at your address: the peer is too new, or in no group that the proxy's namespace may grant access to")
	errStale   = errors.New("the proxy has not heard from the NetBird operator for an hour, or ever, so it cannot tell who you are")
	errRevoked = errors.New("your NetBird user or groups have changed")
)

// refusedError is the operator's reason for turning a peer away.
type refusedError identity.Refusal

var refusalMessages = map[identity.Refusal]string{
	identity.LoginExpired: "your NetBird login has expired: run netbird up",
	identity.Blocked:      "your NetBird user is blocked",
	identity.NotApproved:  "your NetBird user or peer is waiting for approval",
	identity.NoAccess:     "your peer is in none of the groups that have access to this proxy: see the ClusterProxy's spec.access",
	identity.Machine:      "your peer enrolled with a setup key, and is in no group of the ClusterProxy's spec.identity.machines",
	identity.NoName:       "your NetBird user is unknown, or has no id or e-mail address that can be a Kubernetes user's name",
	identity.SharedEmail:  "another NetBird user has your e-mail address, so it does not say who you are",
}

func (e refusedError) Error() string {
	return cmp.Or(refusalMessages[identity.Refusal(e)], "the NetBird operator refuses your peer")
}

// Is makes it an unknown address too, since its cause may have ended since the last listing.
func (refusedError) Is(target error) bool { return target == errUnknown }

// Callers knows who is behind each address, and ends their requests when that stops being true.
type Callers struct {
	// asks has a value while the operator is still to be asked about an unknown address.
	asks chan struct{}

	mu        sync.Mutex
	directory identity.Directory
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

func (c *Callers) Update(directory identity.Directory) {
	// A time in the future, as from a wrong clock, earns no more than the usual.
	left := min(time.Until(directory.ListedAt.Add(identity.MaxAge)), identity.MaxAge)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.directory, c.expiresAt = directory, time.Now().Add(max(left, 0))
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

// checkHost refuses a name that is not the proxy's own. A web page could point its own name here, and be same-origin.
func (c *Callers) checkHost(hostPort string) error {
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := netip.ParseAddr(host); err == nil || slices.Contains(c.directory.Hosts, host) {
		return nil
	}
	return errHost
}

// lookUp needs c.mu.
func (c *Callers) lookUp(address netip.Addr) (identity.Identity, error) {
	switch who := c.directory.ByAddress[address]; {
	case !time.Now().Before(c.expiresAt):
		return identity.Identity{}, errStale
	case c.directory.Refusals[address] != "":
		return identity.Identity{}, refusedError(c.directory.Refusals[address])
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
