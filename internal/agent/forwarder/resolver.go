package forwarder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// answerLifetime ignores the TTL. The lookup is what installs a domain resource's route, so an
	// answer must not outlive a restart of the client.
	answerLifetime = time.Second
	retryPause     = 200 * time.Millisecond
	dnsPort        = 53
)

// resolver asks NetBird's resolver, through the client that will dial.
type resolver struct {
	proxy      socksProxy
	statusFile string
	timeout    time.Duration

	lookups singleflight.Group
	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	addresses []netip.Addr
	expires   time.Time
}

func newResolver(proxy socksProxy, statusFile string, timeout time.Duration) *resolver {
	return &resolver{proxy: proxy, statusFile: statusFile, timeout: timeout, answers: map[string]answer{}}
}

// resolve returns at least one address, which must not be modified.
func (r *resolver) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	r.mu.Lock()
	known := r.answers[host]
	r.mu.Unlock()
	if time.Now().Before(known.expires) {
		return known.addresses, nil
	}
	select {
	case result := <-r.lookups.DoChan(host, func() (any, error) { return r.lookUp(host) }):
		return result.Val.([]netip.Addr), result.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("resolving %s through NetBird: %w", host, ctx.Err())
	}
}

// forget has the next connection look the name up again.
func (r *resolver) forget(host string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.answers, host)
}

// lookUp has its own deadline, since several connections wait for it.
func (r *resolver) lookUp(host string) ([]netip.Addr, error) {
	server, err := resolverAddress(r.statusFile)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
	defer cancel()
	dns := &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		connection, err := r.proxy.connect(ctx, netip.AddrPortFrom(server, dnsPort))
		if err != nil {
			return nil, err
		}
		return connection, nil
	}}
	addresses, err := query(ctx, dns, host)
	// While a tunnel comes up, the answer is SERVFAIL.
	for failure := asDNSError(err); (failure.IsTemporary || failure.IsTimeout) && pause(ctx, retryPause) == nil; failure = asDNSError(err) {
		addresses, err = query(ctx, dns, host)
	}
	if err != nil {
		// The error's own text names the pod's name server, which was not asked.
		return nil, fmt.Errorf("NetBird does not resolve %s, as when no policy leads there: %s", host, asDNSError(err).Err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers[host] = answer{addresses: addresses, expires: time.Now().Add(answerLifetime)}
	return addresses, nil
}

// query prefers IPv4, which every peer has. The final dot keeps the pod's search domains out.
func query(ctx context.Context, dns *net.Resolver, host string) ([]netip.Addr, error) {
	addresses, err := dns.LookupNetIP(ctx, "ip4", host+".")
	if asDNSError(err).IsNotFound {
		return dns.LookupNetIP(ctx, "ip6", host+".")
	}
	return addresses, err
}

func asDNSError(err error) *net.DNSError {
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return failure
	}
	return &net.DNSError{Err: fmt.Sprint(err)}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// resolverAddress is the last address but one of the account's range.
func resolverAddress(statusFile string) (netip.Addr, error) {
	var status struct {
		Address netip.Prefix `json:"netbirdIp"`
	}
	text, err := os.ReadFile(statusFile)
	if err == nil {
		err = json.Unmarshal(text, &status)
	}
	if err != nil {
		return netip.Addr{}, fmt.Errorf("reading the NetBird client's status, which its readiness probe writes: %w", err)
	}
	if !status.Address.Addr().Is4() {
		return netip.Addr{}, errors.New("the NetBird client has no address yet")
	}
	last := status.Address.Addr().As4()
	for i, mask := range net.CIDRMask(status.Address.Bits(), 32) {
		last[i] |= ^mask
	}
	return netip.AddrFrom4(last).Prev(), nil
}
