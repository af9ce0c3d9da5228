package forwarder

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"
)

const checkTimeout = 500 * time.Millisecond

// ReadyHandler answers the readiness probe. The kubelet does not show an answer's text, so the cause is logged.
func (f *Forwarder) ReadyHandler(podIP netip.Addr) http.Handler {
	log := newThrottledLog(f.config.Log)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if err := f.checkReady(request.Context(), podIP); err != nil {
			log.warn("Not ready", err)
			http.Error(w, "not ready: see the forwarder's log", http.StatusServiceUnavailable)
		}
	})
}

// checkReady says why the pod should get no traffic. One route's trouble is no reason, since the others work.
// Whether the client is connected is for its own probe to say.
func (f *Forwarder) checkReady(ctx context.Context, podIP netip.Addr) error {
	if _, err := resolverAddress(f.config.StatusFile); err != nil {
		return err
	}
	if exposed := netip.AddrPortFrom(podIP, f.config.Proxy.Port()); podIP.IsValid() && tryConnect(ctx, exposed) == nil {
		return fmt.Errorf("the NetBird client's SOCKS5 port is open to every pod, at %s. Use a client image that heeds NB_SOCKS5_LISTENER_ADDRESS", exposed)
	}
	return nil
}

func tryConnect(ctx context.Context, address netip.AddrPort) error {
	connection, err := (&net.Dialer{Timeout: checkTimeout}).DialContext(ctx, "tcp", address.String())
	if err == nil {
		_ = connection.Close()
	}
	return err
}
