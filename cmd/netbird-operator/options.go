package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/settings"
)

const tokenVariable = "NB_API_KEY"

type options struct {
	managementURL, apiKey, apiKeyFile, caFile, account string
	rateLimit, rateBurst                               int
	timeout, syncInterval                              time.Duration

	planning settings.Flags
	// settings are complete once the options are validated.
	settings                     plan.Settings
	takeOver, probeRouters       bool
	cleanupRole, ciliumNamespace string

	webhook webhook.Options

	runtimeNamespace              string
	leaderElect                   bool
	leaseDuration                 time.Duration
	metricsAddress, healthAddress string
	logLevel                      slog.Level
	logFormat                     string
	version                       bool
}

func (o *options) bind(flags *flag.FlagSet) {
	o.planning.Bind(flags)
	flags.StringVar(&o.managementURL, "netbird-management-url", netbird.DefaultURL, "URL of NetBird's management server")
	flags.StringVar(&o.apiKeyFile, "netbird-api-key-file", "", "File with the API token, read again when it changes")
	flags.StringVar(&o.apiKey, "netbird-api-key", "", "The API token. Other processes can see flags, so prefer the file or "+tokenVariable)
	flags.StringVar(&o.caFile, "netbird-ca-file", "", "PEM file with a private CA, trusted by the operator and the routing pods")
	flags.StringVar(&o.account, "netbird-account", "", "Id of the MSP tenant to manage")
	flags.IntVar(&o.rateLimit, "netbird-rate-limit", netbird.DefaultRateLimit, "Requests to NetBird a minute")
	flags.IntVar(&o.rateBurst, "netbird-rate-burst", netbird.DefaultRateBurst, "Requests to NetBird that may be sent at once")
	flags.DurationVar(&o.timeout, "netbird-timeout", netbird.DefaultTimeout, "Time limit of one request to NetBird")
	flags.DurationVar(&o.syncInterval, "sync-interval", time.Minute, "How often NetBird is polled for changes")

	flags.BoolVar(&o.takeOver, "take-over", false, "Write to NetBird even while another live cluster has this one's name")
	flags.StringVar(&o.cleanupRole, "cleanup-role", "", "Bind the ClusterRole `name`:NAMESPACE in each watched namespace that has objects, so that it can be deleted with them")

	flags.BoolVar(&o.probeRouters, "probe-routers", true, "Probe the routing pods, and delete the peer of one whose node is lost so that clients move on")
	flags.StringVar(&o.ciliumNamespace, "cilium-namespace", "kube-system", "The `namespace` of Cilium's ConfigMap cilium-config, which says whether routers must forward in user space")

	flags.StringVar(&o.webhook.BindAddress, "webhook-bind-address", webhook.DefaultBindAddress, "Address of the sidecar webhook, which listens once there is a SidecarProfile; 0 turns it off")
	flags.StringVar(&o.webhook.URL, "webhook-url", "", "URL at which the API server reaches the webhook of an operator outside the cluster")
	flags.StringVar(&o.webhook.Service, "webhook-service", webhook.DefaultService, "Service that leads to the webhook. Its certificate is in the Secret of that name with -tls added")
	flags.StringVar(&o.webhook.Configuration, "webhook-configuration", webhook.DefaultConfiguration, "Name of the operator's MutatingWebhookConfiguration, and of the ClusterRole that owns it")
	flags.Func("webhook-namespace-selector", "Give pods a sidecar only in the namespaces that this `selector` matches", selectorInto(&o.webhook.Limits.Namespaces))
	flags.Func("webhook-pod-selector", "Give a sidecar only to the pods that this `selector` matches too", selectorInto(&o.webhook.Limits.Pods))
	flags.Func("webhook-failure-policy", "Ignore lets pods start without a sidecar while the operator is down. With the default `policy`, Fail, each profile decides", o.setFailurePolicy)

	flags.StringVar(&o.runtimeNamespace, "runtime-namespace", "", "The operator's own namespace, which has the leader's lease and is trusted (default the pod's)")
	flags.BoolVar(&o.leaderElect, "leader-elect", true, "Elect one leader among the replicas")
	flags.DurationVar(&o.leaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long a standby waits for a silent leader")
	flags.StringVar(&o.metricsAddress, "metrics-bind-address", ":8080", "Address of /metrics; 0 turns it off")
	flags.StringVar(&o.healthAddress, "health-probe-bind-address", ":8081", "Address of /healthz and /readyz; 0 turns them off")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "Least `level` to log: debug, info or error")
	flags.StringVar(&o.logFormat, "log-format", "json", "Format of the log: json or text")
	flags.BoolVar(&o.version, "version", false, "Print the version and exit")
}

func selectorInto(selector **metav1.LabelSelector) func(string) error {
	return func(text string) (err error) {
		*selector, err = metav1.ParseToLabelSelector(text)
		return err
	}
}

func (o *options) setFailurePolicy(text string) error {
	policy := v1alpha1.FailurePolicy(text)
	if o.webhook.Limits.IgnoreFailures = policy == v1alpha1.FailurePolicyIgnore; !o.webhook.Limits.IgnoreFailures && policy != v1alpha1.FailurePolicyFail {
		return errors.New("write Fail or Ignore")
	}
	return nil
}

// validate names every mistake at once, and puts the values in their clean form.
func (o *options) validate() error {
	var err error
	o.settings, err = o.planning.Settings()
	mistakes := []error{err}
	check := func(flag string, ok bool, rule string) {
		if !ok {
			mistakes = append(mistakes, fmt.Errorf("--%s %s", flag, rule))
		}
	}
	check("cluster-name", o.settings.ClusterName != "", "is required: a name for this cluster that no other in the NetBird account has")
	mistakes = append(mistakes, settings.SetServer(&o.settings.Workload, o.managementURL, o.caFile))
	check("cilium-namespace", len(validation.IsDNS1123Label(o.ciliumNamespace)) == 0, "must be a namespace's name")
	check("log-format", o.logFormat == "json" || o.logFormat == "text", "must be json or text")
	check("netbird-rate-limit", o.rateLimit > 0, "must be at least 1")
	check("netbird-rate-burst", o.rateBurst > 0, "must be at least 1")
	check("netbird-timeout", o.timeout > 0, "must be longer than 0s")
	check("sync-interval", o.syncInterval > 0, "must be longer than 0s")
	check("leader-elect-lease-duration", o.leaseDuration >= time.Second, "must be at least 1s")
	if o.runtimeNamespace == "" {
		// Outside a pod there is none.
		namespace, _ := os.ReadFile(filepath.Join(workload.ServiceAccountDir, corev1.ServiceAccountNamespaceKey))
		o.runtimeNamespace = string(namespace)
	}
	o.webhook.Namespace, o.settings.TrustedNamespaces = o.runtimeNamespace, append(o.settings.TrustedNamespaces, o.runtimeNamespace)
	o.settings.SyncInterval, o.settings.CiliumNamespace = o.syncInterval, o.ciliumNamespace
	o.settings.TakeOver, o.settings.ProbeRouters, o.settings.WebhookLimits = o.takeOver, o.probeRouters, o.webhook.Limits
	return errors.Join(append(mistakes, o.webhook.Validate())...)
}

func (o *options) token() (*netbird.Token, error) {
	switch value := cmp.Or(o.apiKey, os.Getenv(tokenVariable)); {
	case o.apiKeyFile != "":
		token, err := netbird.TokenFromFile(o.apiKeyFile)
		if err != nil {
			return nil, fmt.Errorf("--netbird-api-key-file: %w", err)
		}
		return token, nil
	case value != "":
		return netbird.NewToken(value)
	default:
		return nil, errors.New("there is no NetBird token: give --netbird-api-key-file, " + tokenVariable + " or --netbird-api-key")
	}
}
