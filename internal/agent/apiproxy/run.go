package apiproxy

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

const (
	headerTimeout = 10 * time.Second
	shutdownGrace = 3 * time.Second
)

type Options struct {
	// Cluster is the pod's own access to its cluster. APIServer, if set, gets the requests in its place.
	Cluster   *rest.Config
	APIServer string

	Namespace, IdentitiesSecret, RequestsSecret string
	Device, Address, ProbeAddress               string
	Log                                         *slog.Logger
}

func Run(ctx context.Context, o Options) error {
	roots, err := trustedRoots(o)
	if err != nil {
		return err
	}
	upstream, err := NewUpstream(cmp.Or(o.APIServer, o.Cluster.Host), roots, o.Cluster.BearerTokenFile)
	if err != nil {
		return err
	}
	core, err := corev1client.NewForConfig(o.Cluster)
	if err != nil {
		return fmt.Errorf("making a client for the cluster: %w", err)
	}
	callers, tunnel := NewCallers(), &Tunnel{Device: o.Device, Address: o.Address, Log: o.Log}
	server, err := newServer(NewHandler(callers, upstream, o.Log), o.Log)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go callers.Follow(ctx, core.Secrets(o.Namespace), o.IdentitiesSecret, o.Log)
	go callers.Ask(ctx, core.Secrets(o.Namespace), o.RequestsSecret, o.Log)
	go tunnel.Run(ctx, func(listener net.Listener) error { return server.ServeTLS(listener, "", "") })

	probes := &http.Server{Addr: o.ProbeAddress, Handler: probeHandler(tunnel, callers), ReadHeaderTimeout: headerTimeout}
	context.AfterFunc(ctx, func() { _ = probes.Close() })
	if err := probes.ListenAndServe(); ctx.Err() == nil {
		return fmt.Errorf("serving the probes: %w", err)
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	// Watches never end by themselves, so running out of time is no failure.
	_ = server.Shutdown(grace)
	return nil
}

// trustedRoots has the cluster's CA, and for another API server the public ones too.
func trustedRoots(o Options) (roots *x509.CertPool, err error) {
	if roots = x509.NewCertPool(); o.APIServer != "" {
		if roots, err = x509.SystemCertPool(); err != nil {
			return nil, fmt.Errorf("reading the system's CAs: %w", err)
		}
	}
	ca, err := os.ReadFile(o.Cluster.CAFile)
	if err != nil {
		return nil, fmt.Errorf("reading the cluster's CA: %w", err)
	}
	roots.AppendCertsFromPEM(ca)
	return roots, nil
}

// newServer has a certificate that nobody can check. NetBird's kubeconfigs do not try, and rely on the tunnel.
func newServer(handler http.Handler, log *slog.Logger) (*http.Server, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "netbird-kubeapi-proxy"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}, MinVersion: tls.VersionTLS12},
	}, nil
}

// probeHandler is on the pod's address, so it tells nothing about anybody.
func probeHandler(tunnel *Tunnel, callers *Callers) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch {
		case !tunnel.IsListening():
			http.Error(w, "not listening on "+tunnel.Device, http.StatusServiceUnavailable)
		case !callers.IsFresh():
			http.Error(w, "no identities from the last hour", http.StatusServiceUnavailable)
		}
	})
	return mux
}
