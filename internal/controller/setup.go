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

	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/metrics"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

const tokenCheckPeriod = time.Second

// Config is what the controllers are started with.
type Config struct {
	ClusterName string
	// ClusterDNS is the suffix of Services' names, such as svc.cluster.local.
	ClusterDNS         string
	Workload           workload.Settings
	SyncInterval       time.Duration
	WatchNamespaces    []string
	RestrictNamespaces bool
	TakeOver           bool

	NetBird  *netbird.Client
	Token    *netbird.Token
	Recorder record.EventRecorder
	Metrics  *metrics.Metrics
}

// operator is what all passes share.
type operator struct {
	Config
	// Installation tells this cluster from a twin with the same name.
	Installation string
	client       client.Client
	live         client.Reader
	account      *account.Account
	podChanges   podChanges
	nameLocks    nameLocks
}

// Setup adds the controllers and the poller to the manager. Neither runs until this process leads.
func Setup(ctx context.Context, mgr manager.Manager, config Config) error {
	system := &corev1.Namespace{}
	if err := mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: "kube-system"}, system); err != nil {
		return fmt.Errorf("reading the kube-system namespace, which identifies this cluster: %w", err)
	}
	o := &operator{
		Config: config, Installation: digest(system.UID),
		client: mgr.GetClient(), live: mgr.GetAPIReader(),
		nameLocks: nameLocks{taken: map[string]bool{}},
	}
	hub := wake.NewHub()
	var orphans map[string]bool
	o.account = account.New(config.NetBird, account.Options{
		ClusterName: config.ClusterName, Installation: o.Installation, SyncInterval: config.SyncInterval,
		Hub: hub, Log: mgr.GetLogger().WithName("poller"),
		Synced: func() {
			config.Metrics.Synced()
			orphans = o.logNewOrphans(ctx, orphans)
		},
	})
	if err := connectWatches(ctx, mgr.GetCache(), hub); err != nil {
		return err
	}

	runtime := lifecycle.Runtime{Manager: mgr, Hub: hub, Recorder: config.Recorder, Explain: explain, MaxBackoff: config.SyncInterval}
	return errors.Join(
		lifecycle.Register(runtime, o.groupKind()),
		lifecycle.Register(runtime, o.setupKeyKind()),
		lifecycle.Register(runtime, o.routerKind()),
		lifecycle.Register(runtime, o.resourceKind()),
		lifecycle.Register(runtime, o.policyKind()),
		lifecycle.Register(runtime, o.zoneKind()),
		o.registerServices(mgr),
		mgr.Add(manager.RunnableFunc(o.lead)),
	)
}

// lead runs what only the leader does, beside the controllers.
func (o *operator) lead(ctx context.Context) error {
	o.Metrics.Leading(servedKinds)
	err := o.Metrics.RegisterState(func() []metrics.KindState {
		kinds, _ := o.survey(ctx)
		return kinds
	})
	if err != nil {
		return fmt.Errorf("registering the metrics: %w", err)
	}
	go o.warnOfUnserved(ctx)
	go o.followToken(ctx)
	o.account.Run(ctx)
	return nil
}

// followToken polls the file: the kubelet swaps a symlink, which file watches are easy to get wrong on.
func (o *operator) followToken(ctx context.Context) {
	ticker := time.NewTicker(tokenCheckPeriod)
	defer ticker.Stop()
	for failing := false; ctx.Err() == nil; {
		changed, err := o.Token.Reload()
		if err != nil && !failing {
			log.FromContext(ctx).Error(err, "The token file cannot be used, so the last token stays")
		}
		if failing = err != nil; changed {
			log.FromContext(ctx).Info("The token has changed")
			o.account.TokenChanged()
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
