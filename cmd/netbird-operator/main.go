// Command netbird-operator keeps a NetBird account in step with the objects in a cluster.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/operator/controller"
	"github.com/netbird-operator/netbird-operator/internal/operator/leader"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/version"
)

// The operator is idle most of the time, so it trades some CPU for a smaller heap.
const gcPercent = 50

// subcommands are the programs in the operator's image that run in the pods it makes.
var subcommands = map[string]func(ctx context.Context, args []string) error{
	"api-proxy":        runAPIProxy,
	"egress-forwarder": runEgressForwarder,
	"router-agent":     runRouterAgent,
}

func main() {
	if len(os.Args) > 1 && subcommands[os.Args[1]] != nil {
		if err := subcommands[os.Args[1]](signals.SetupSignalHandler(), os.Args[2:]); err != nil && !errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(os.Stderr, "%s %s: %v\n", names.Operator, os.Args[1], err)
			os.Exit(1)
		}
		return
	}
	var o options
	// The default set, because controller-runtime has put --kubeconfig there.
	flags := flag.CommandLine
	o.bind(flags)
	flags.Init(names.Operator, flag.ContinueOnError)
	err := o.parse(flags, os.Args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		flags.SetOutput(os.Stderr)
		flags.Usage()
		return
	case err == nil && o.version:
		fmt.Println(names.Operator, version.String())
	case err == nil:
		err = run(signals.SetupSignalHandler(), o)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", names.Operator, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	lease := &leader.Lock{}
	config, err := configure(&o, lease)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	logger := newLogger(o)
	log.SetLogger(logger)
	klog.SetLogger(logger)
	logger.Info("Starting", "version", version.String(), "cluster", o.settings.ClusterName, "clusterDNS", o.settings.ClusterDNS, "managementURL", o.settings.Workload.ManagementURL)

	mgr, err := newManager(o, config.Metrics, lease)
	if err != nil {
		return err
	}
	recorder, stopRecording, err := newRecorder(mgr)
	if err != nil {
		return err
	}
	defer stopRecording()
	config.Recorder = recorder
	if err := controller.Setup(ctx, mgr, config); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// configure checks all that can be checked without a cluster.
func configure(o *options, lease *leader.Lock) (controller.Config, error) {
	token, tokenErr := o.token()
	if err := errors.Join(o.validate(), tokenErr); err != nil {
		return controller.Config{}, err
	}
	counters := metrics.New(ctrlmetrics.Registry)
	var fence func() error
	if o.leaderElect {
		fence = lease.Check
	}
	client, err := netbird.New(netbird.Options{
		URL: o.settings.Workload.ManagementURL, Token: token, Account: o.account, CA: o.settings.Workload.CA,
		UserAgent: names.Operator + "/" + version.String(),
		Timeout:   o.timeout, RateLimit: o.rateLimit, RateBurst: o.rateBurst, Observer: counters, Fence: fence,
	})
	return controller.Config{
		Settings: o.settings, Webhook: o.webhook, CleanupRole: o.cleanupRole, NetBird: client, Token: token, Metrics: counters,
	}, err
}

func newLogger(o options) logr.Logger {
	// At verbosity 8, client-go logs request bodies, and so Secrets. Debug is 4.
	settings := &slog.HandlerOptions{Level: max(o.logLevel, slog.LevelDebug)}
	if o.logFormat == "text" {
		return logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, settings))
	}
	return logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, settings))
}
