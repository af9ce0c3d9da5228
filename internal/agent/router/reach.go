package router

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

const (
	reachPeriod  = time.Second
	reachTimeout = 900 * time.Millisecond
	// missesUntilSilent allows for a packet that is lost.
	missesUntilSilent = 3
	// unansweredCounts is how long a peer's unanswered attempt is evidence.
	unansweredCounts = time.Minute
)

// target sums up the attempts to reach one of the cluster's Services.
type target struct {
	hasAnswered bool
	// misses counts the attempts since the last answer, of which the first ended at silentSince.
	misses      int
	silentSince time.Time
}

func (t target) after(answered bool, now time.Time) target {
	if answered {
		return target{hasAnswered: true}
	}
	if t.misses++; t.misses == 1 {
		t.silentSince = now
	}
	return t
}

// isCutOff says whether the pod cannot reach the cluster: no target answers, or one has stopped and a peer's attempts get no answer either.
// A NetworkPolicy may allow only the resources, so an answer from one since the silence began outweighs it.
func isCutOff(targets []target, answeredAt, unansweredAt, now time.Time) bool {
	var silent, stopped int
	var since time.Time
	for _, each := range targets {
		if each.misses < missesUntilSilent {
			continue
		}
		if silent++; each.hasAnswered {
			stopped++
		}
		if each.silentSince.After(since) {
			since = each.silentSince
		}
	}
	unanswered := now.Sub(unansweredAt) < unansweredCounts
	return silent > 0 && !answeredAt.After(since) && (silent == len(targets) || stopped > 0 && unanswered)
}

// asksName says whether a name server answers, in any way.
func asksName(ctx context.Context, server netip.AddrPort, query []byte) bool {
	return reaches(ctx, "udp", server, func(connection net.Conn) error {
		_, err := connection.Write(query)
		if err == nil {
			_, err = connection.Read(make([]byte, 512))
		}
		return err
	})
}

func connects(ctx context.Context, server netip.AddrPort) bool {
	return reaches(ctx, "tcp", server, func(net.Conn) error { return nil })
}

// reaches takes a refusal for an answer: it shows that packets get there.
func reaches(ctx context.Context, network string, server netip.AddrPort, exchange func(net.Conn) error) bool {
	deadline := time.Now().Add(reachTimeout)
	connection, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, network, server.String())
	if err == nil {
		defer connection.Close()
		err = errors.Join(connection.SetDeadline(deadline), exchange(connection))
	}
	return err == nil || errors.Is(err, syscall.ECONNREFUSED)
}

func queryFor(name string) ([]byte, error) {
	parsed, err := dnsmessage.NewName(name + ".")
	if err != nil {
		return nil, err
	}
	return (&dnsmessage.Message{Questions: []dnsmessage.Question{{Name: parsed, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}).Pack()
}

// NameServer returns the first one of the pod. Go's resolver tells it only by dialling it, which this does not let happen.
func NameServer(ctx context.Context) netip.AddrPort {
	first := make(chan netip.AddrPort, 1)
	resolver := net.Resolver{PreferGo: true, Dial: func(_ context.Context, _, address string) (net.Conn, error) {
		server, _ := netip.ParseAddrPort(address)
		select {
		case first <- server:
		default:
		}
		return nil, errors.ErrUnsupported
	}}
	_, _ = resolver.LookupTXT(ctx, "invalid.")
	select {
	case server := <-first:
		return server
	default:
		return netip.AddrPort{}
	}
}
