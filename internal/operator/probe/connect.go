package probe

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

const (
	// Port needs no listener. It is above the node ports and the ephemeral ports, so it is unlikely to have one.
	Port = 61999
	// timeout ends an attempt before the next round.
	timeout = 900 * time.Millisecond
	// maxLateness is how late a time-out may be noticed before the process counts as having been stalled.
	maxLateness = 500 * time.Millisecond
)

// Connect makes one TCP connection attempt, and sends no data.
func Connect(ctx context.Context, address netip.Addr) peerset.ProbeResult {
	start, dialer := time.Now(), net.Dialer{Timeout: timeout}
	connection, err := dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(address, Port).String())
	if err == nil {
		_ = connection.Close()
	}
	if ctx.Err() != nil {
		return peerset.ProbeInconclusive
	}
	return classify(err, time.Since(start))
}

func classify(err error, took time.Duration) peerset.ProbeResult {
	switch {
	case err == nil, errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ECONNRESET):
		return peerset.ProbeAnswered
	case took > timeout+maxLateness:
		// The answer may have been there all along.
		return peerset.ProbeInconclusive
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded),
		errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTDOWN):
		return peerset.ProbeSilent
	default:
		return peerset.ProbeInconclusive
	}
}
