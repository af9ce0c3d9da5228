package operator

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
)

// Options become the operator's flags. A zero value leaves the operator's default, but for LeaderElect.
type Options struct {
	// Kubeconfig must be a ServiceAccount's, such as the one from Cluster.AuthorizeOperator.
	Kubeconfig string
	// ManagementURL must be on loopback.
	ManagementURL string

	APIKey      string
	APIKeyFile  string
	CAFile      string
	Account     string
	ClientImage string
	// RateLimit is in requests a minute.
	RateLimit    int
	RateBurst    int
	Timeout      time.Duration
	SyncInterval time.Duration

	ClusterName         string
	ClusterDNS          string
	RuntimeNamespace    string
	WatchNamespaces     []string
	TrustedNamespaces   []string
	RestrictNamespaces  bool
	RouterMode          string
	RootlessPlatformUID bool
	TakeOver            bool
	LeaderElect         bool
	LeaseDuration       time.Duration
	LogLevel            string
	LogFormat           string

	// ExtraArgs come after the flags above, and so win over them.
	ExtraArgs []string
	// Env holds NAME=value entries. The operator inherits only Go's runtime settings.
	Env []string
}

func (o Options) args(metricsAddress, healthAddress string) []string {
	var args []string
	// Leaving the flag out shows that election is on by default.
	if !o.LeaderElect {
		args = append(args, "--leader-elect=false")
	}
	args = appendFlag(args, "netbird-api-key", o.APIKey)
	args = appendFlag(args, "netbird-api-key-file", o.APIKeyFile)
	args = appendFlag(args, "netbird-ca-file", o.CAFile)
	args = appendFlag(args, "netbird-account", o.Account)
	args = appendFlag(args, "netbird-client-image", o.ClientImage)
	args = appendFlag(args, "netbird-rate-limit", o.RateLimit)
	args = appendFlag(args, "netbird-rate-burst", o.RateBurst)
	args = appendFlag(args, "netbird-timeout", o.Timeout)
	args = appendFlag(args, "sync-interval", o.SyncInterval)
	args = appendFlag(args, "cluster-name", o.ClusterName)
	args = appendFlag(args, "cluster-dns", o.ClusterDNS)
	args = appendFlag(args, "runtime-namespace", o.RuntimeNamespace)
	args = appendFlag(args, "watch-namespaces", strings.Join(o.WatchNamespaces, ","))
	args = appendFlag(args, "trusted-namespaces", strings.Join(o.TrustedNamespaces, ","))
	args = appendFlag(args, "restrict-namespaces", o.RestrictNamespaces)
	args = appendFlag(args, "router-mode", o.RouterMode)
	args = appendFlag(args, "rootless-platform-uid", o.RootlessPlatformUID)
	args = appendFlag(args, "take-over", o.TakeOver)
	args = appendFlag(args, "leader-elect-lease-duration", o.LeaseDuration)
	args = appendFlag(args, "log-level", o.LogLevel)
	args = appendFlag(args, "log-format", o.LogFormat)
	// These precede ExtraArgs, where a stray word could end flag parsing.
	args = append(args,
		"--kubeconfig="+o.Kubeconfig,
		"--netbird-management-url="+o.ManagementURL,
		"--metrics-bind-address="+metricsAddress,
		"--health-probe-bind-address="+healthAddress,
		"--webhook-bind-address=127.0.0.1:0",
	)
	return append(args, o.ExtraArgs...)
}

func appendFlag[T comparable](args []string, name string, value T) []string {
	var unset T
	if value == unset {
		return args
	}
	return append(args, fmt.Sprintf("--%s=%v", name, value))
}

// env leaves out the user's own token, proxy and cluster.
func (o Options) env() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !strings.HasPrefix(entry, "GO") && !strings.HasPrefix(entry, "PATH=")
	})
	return append(inherited, o.Env...)
}

// validate keeps a test from reaching a real account, or passing on rights that the operator lacks.
func (o Options) validate() error {
	if !isLoopback(o.ManagementURL) {
		return fmt.Errorf("the management URL %q is not on loopback", o.ManagementURL)
	}
	for _, arg := range o.ExtraArgs {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if name == "netbird-management-url" || name == "kubeconfig" {
			return fmt.Errorf("--%s has its own option and cannot be among the extra arguments", name)
		}
	}
	if o.Kubeconfig == "" {
		return errors.New("no kubeconfig is given")
	}
	config, err := clientcmd.BuildConfigFromFlags("", o.Kubeconfig)
	if err != nil {
		return fmt.Errorf("read the operator's kubeconfig: %w", err)
	}
	// The local control plane gives tokens only to ServiceAccounts; its administrator has a certificate.
	if config.BearerToken == "" || len(config.CertData) > 0 || !isLoopback(config.Host) {
		return fmt.Errorf("%s is not the kubeconfig of a ServiceAccount of a local control plane", o.Kubeconfig)
	}
	return nil
}

func isLoopback(rawURL string) bool {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || err == nil && address.IsLoopback()
}
