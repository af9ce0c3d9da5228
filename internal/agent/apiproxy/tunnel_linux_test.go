package apiproxy

import (
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

func TestReadyOnlyWhileListeningWithFreshIdentities(t *testing.T) {
	g, callers := NewWithT(t), NewCallers()
	present := &Tunnel{Device: "lo", Address: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)}
	absent := &Tunnel{Device: "no-such-device", Address: present.Address, Log: present.Log}
	listeners := make(chan net.Listener, 2)
	for _, tunnel := range []*Tunnel{present, absent} {
		go tunnel.Run(t.Context(), func(listener net.Listener) error {
			listeners <- listener
			_, err := listener.Accept()
			return err
		})
	}
	readiness := func(tunnel *Tunnel) int { return probe(probeHandler(tunnel, callers), "/readyz") }

	g.Eventually(present.IsListening, "1m").Should(BeTrue())
	g.Expect(readiness(present)).To(Equal(http.StatusServiceUnavailable))
	callers.Update(directoryOf(ada, 0))
	g.Expect(readiness(present)).To(Equal(http.StatusOK))
	g.Expect(readiness(absent)).To(Equal(http.StatusServiceUnavailable))
	g.Expect(probe(probeHandler(absent, callers), "/healthz")).To(Equal(http.StatusOK))

	g.Expect((<-listeners).Close()).To(Succeed())
	g.Eventually(listeners, "1m").Should(Receive(), "a listener that fails should be replaced")
}

func probe(handler http.Handler, path string) int {
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply.Code
}
