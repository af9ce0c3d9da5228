package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const requestTimeout = 10 * time.Second

// server answers on every replica, with the last good certificate that the Secret had.
type server struct {
	keyPair atomic.Pointer[tls.Certificate]
	http    *http.Server
}

// use ignores a damaged Secret, which the leader is about to replace.
func (s *server) use(secret *corev1.Secret) {
	if pair := keyPairIn(secret); pair != nil && isOurs(secret) {
		s.keyPair.Store(pair)
	}
}

// listen does nothing if it has succeeded before.
func (s *server) listen(ctx context.Context, address string, handler http.Handler) error {
	if s.http != nil {
		return nil
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("the webhook cannot listen; choose another --webhook-bind-address: %w", err)
	}
	s.http = &http.Server{
		Handler: handler, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: 2 * time.Minute,
		// Any pod can cause a failed handshake.
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(log.FromContext(ctx)), slog.LevelDebug),
	}
	listener = tls.NewListener(listener, &tls.Config{MinVersion: tls.VersionTLS13, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		if pair := s.keyPair.Load(); pair != nil {
			return pair, nil
		}
		return nil, errors.New("the webhook has no certificate yet")
	}})
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.FromContext(ctx).Error(err, "The webhook has stopped")
		}
	}()
	return nil
}

// stop goes on answering for the given time, and then finishes the requests under way.
func (s *server) stop(ctx context.Context, after time.Duration) {
	if s.http == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), after+time.Second)
	defer cancel()
	pause(ctx, after)
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
}
