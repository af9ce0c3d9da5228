package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/netbird-operator/netbird-operator/internal/agent/apiproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// runAPIProxy is the container proxy of a ClusterProxy's pods.
func runAPIProxy(ctx context.Context, args []string) error {
	o := apiproxy.Options{Log: slog.New(slog.NewJSONHandler(os.Stderr, nil))}
	flags := flag.NewFlagSet("api-proxy", flag.ContinueOnError)
	flags.StringVar(&o.Namespace, "namespace", "", "The namespace of the two Secrets.")
	flags.StringVar(&o.IdentitiesSecret, "identities-secret", "", "The Secret in which the operator says who each peer is.")
	flags.StringVar(&o.RequestsSecret, "requests-secret", "", "The Secret to annotate when an unknown address calls.")
	flags.StringVar(&o.APIServer, "api-server", "", "Where requests go. The default is the pod's own cluster.")
	flags.StringVar(&o.Device, "device", "wt0", "The tunnel's network device, and the only one that is listened on.")
	flags.StringVar(&o.Address, "bind-address", ":443", "Where callers are served, on that device.")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "Where /healthz and /readyz are served.")
	account := flags.String("service-account-dir", workload.ServiceAccountDir, "The folder with the pod's token and ca.crt.")
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0 || o.Namespace == "" || o.IdentitiesSecret == "" || o.RequestsSecret == "" || o.Device == "":
		return errors.New("give --namespace, --identities-secret, --requests-secret and a --device, and no arguments")
	}
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	if host == "" || port == "" {
		return rest.ErrNotInCluster
	}
	o.Cluster = &rest.Config{
		Host: "https://" + net.JoinHostPort(host, port), BearerTokenFile: filepath.Join(*account, corev1.ServiceAccountTokenKey),
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(*account, corev1.ServiceAccountRootCAKey)},
	}
	klog.SetSlogLogger(o.Log)
	return apiproxy.Run(ctx, o)
}
