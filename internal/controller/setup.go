package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/netbird-operator/netbird-operator/internal/controller/accesspolicy"
	"github.com/netbird-operator/netbird-operator/internal/controller/clusterproxy"
	"github.com/netbird-operator/netbird-operator/internal/controller/dnszone"
	"github.com/netbird-operator/netbird-operator/internal/controller/gateway"
	"github.com/netbird-operator/netbird-operator/internal/controller/group"
	"github.com/netbird-operator/netbird-operator/internal/controller/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/controller/networkresource"
	"github.com/netbird-operator/netbird-operator/internal/controller/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/controller/publishedroute"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/controller/service"
	"github.com/netbird-operator/netbird-operator/internal/controller/setupkey"
	"github.com/netbird-operator/netbird-operator/internal/controller/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/drift"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	tokenCheckPeriod = time.Second
	// Every object is planned again after this many polls, but no more often than minResync.
	pollsPerResync = 10
	minResync      = 30 * time.Second
)

// Config is what the controllers are started with.
type Config struct {
	// Settings need no Installation, which comes from the cluster.
	Settings     plan.Settings
	SyncInterval time.Duration
	Webhook      webhook.Options
	// CleanupRole is described at namespaces.Cleanup.
	CleanupRole string

	NetBird  *netbird.Client
	Token    *netbird.Token
	Recorder record.EventRecorder
	Metrics  *metrics.Metrics
}

// Setup adds the controllers and the poller to a manager with a namespaces.Cache. Neither runs until this process leads.
func Setup(ctx context.Context, mgr manager.Manager, config Config) error {
	system := &corev1.Namespace{}
	if err := mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: "kube-system"}, system); err != nil {
		return fmt.Errorf("reading the kube-system namespace, which identifies this cluster: %w", err)
	}
	config.Settings.Installation = digest.Of(system.UID)
	watched := mgr.GetCache().(*namespaces.Cache)
	o := &scope.Operator{
		Settings: &config.Settings, Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Recorder: config.Recorder, Metrics: config.Metrics,
		Repairs:    drift.NewReporter(config.NetBird, config.Recorder, config.SyncInterval),
		Namespaces: watched, MaxBackoff: config.SyncInterval, Resync: max(pollsPerResync*config.SyncInterval, minResync),
	}
	hub := wake.NewHub()
	var orphans map[string]bool
	o.Account = account.New(config.NetBird, account.Options{
		ClusterName: o.Settings.ClusterName, PreviousClusterName: o.Settings.PreviousClusterName,
		Installation: o.Settings.Installation, SyncInterval: config.SyncInterval, Publishes: o.Settings.GatewayAPI,
		Hub: hub, Log: mgr.GetLogger().WithName("poller"),
		TokenExpires: func(end time.Time) {
			if config.Metrics.TokenExpires(end); !end.IsZero() {
				mgr.GetLogger().Info("The token must be replaced before it ends, or no access will expire", "ends", end)
			}
		},
		Synced: func() {
			config.Metrics.Synced()
			orphans = logNewOrphans(ctx, o, orphans)
		},
	})
	config.NetBird.Guard(o.AccountGuard(ctx))
	if err := connectWatches(ctx, mgr.GetCache(), hub); err != nil {
		return err
	}

	cleanup := &namespaces.Cleanup{Cache: watched, Client: o.Client, Live: o.Live, Role: config.CleanupRole, Kinds: scope.Kinds}
	loops := lifecycle.Runtime{
		Manager: mgr, Hub: hub, Grants: fairqueue.New(config.NetBird.SpareIn), Recorder: config.Recorder,
		Namespaces: watched, Cleanup: cleanup, Explain: scope.Explain, MaxBackoff: o.MaxBackoff, Resync: o.Resync,
	}
	if o.Settings.GatewayAPI {
		if err := errors.Join(connectGatewayWatches(ctx, mgr.GetCache(), hub), gateway.Register(loops, o)); err != nil {
			return err
		}
	}
	return errors.Join(
		o.WatchSlices(ctx, loops),
		lifecycle.Register(loops, group.Kind(o)),
		lifecycle.Register(loops, setupkey.Kind(o)),
		networkrouter.Register(loops, o),
		lifecycle.Register(loops, networkresource.Kind(o)),
		lifecycle.Register(loops, accesspolicy.Kind(o)),
		lifecycle.Register(loops, dnszone.Kind(o)),
		lifecycle.Register(loops, clusterproxy.Kind(o)),
		sidecarprofile.Register(loops, o, config.Webhook),
		lifecycle.Register(loops, networkegress.Kind(o)),
		lifecycle.Register(loops, publishedroute.Kind(o)),
		service.Register(loops, o),
		mgr.Add(warnOfAnnotations(mgr.GetCache(), o)),
		mgr.Add(limitOrphans(mgr.GetCache(), o, hub, loops.Grants)),
		mgr.Add(cleanup),
		mgr.Add(o.Repairs),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return lead(ctx, o, config.Token) })),
	)
}

// lead runs what only the leader does, beside the controllers.
func lead(ctx context.Context, o *scope.Operator, token *netbird.Token) error {
	o.Metrics.Leading(scope.Kinds)
	err := o.Metrics.RegisterState(func() []metrics.KindState {
		kinds, _ := survey(ctx, o)
		return kinds
	})
	if err != nil {
		return fmt.Errorf("registering the metrics: %w", err)
	}
	go warnOfUnserved(ctx, o)
	go o.FollowRename(ctx)
	go followToken(ctx, token, o.Account)
	o.Account.Run(log.IntoContext(ctx, log.FromContext(ctx).WithName("poller")))
	return nil
}

// followToken polls the file: the kubelet swaps a symlink, which file watches are easy to get wrong on.
func followToken(ctx context.Context, token *netbird.Token, view *account.Account) {
	ticker := time.NewTicker(tokenCheckPeriod)
	defer ticker.Stop()
	for failing := false; ctx.Err() == nil; {
		changed, err := token.Reload()
		if err != nil && !failing {
			log.FromContext(ctx).Error(err, "The token file cannot be used, so the last token stays")
		}
		if failing = err != nil; changed {
			log.FromContext(ctx).Info("The token has changed")
			view.TokenChanged()
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
