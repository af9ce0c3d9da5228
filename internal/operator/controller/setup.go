package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/agents"
	"github.com/netbird-operator/netbird-operator/internal/operator/drift"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/operator/probe"
	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accessassertion"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const tokenCheckPeriod = time.Second

type Config struct {
	// Settings need no Installation, which comes from the cluster.
	Settings plan.Settings
	Webhook  webhook.Options
	// CleanupRole is described at namespaces.Cleanup.
	CleanupRole string

	NetBird  *netbird.Client
	Token    *netbird.Token
	Recorder record.EventRecorder
	Metrics  *metrics.Metrics
}

type operator struct {
	manager manager.Manager
	engine  *reconcile.Engine
	cluster *cluster
	hub     *wake.Hub
	grants  *fairqueue.Queue
	metrics *metrics.Metrics
	repairs *drift.Reporter
}

// Setup adds the controllers and the poller to a manager with a namespaces.Cache. Neither runs until this process leads.
func Setup(ctx context.Context, mgr manager.Manager, config Config) error {
	settings, system := &config.Settings, &corev1.Namespace{}
	if err := mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: "kube-system"}, system); err != nil {
		return fmt.Errorf("reading the kube-system namespace, which identifies this cluster: %w", err)
	}
	settings.Installation = digest.Of(system.UID)

	o := &operator{
		manager: mgr, hub: wake.NewHub(), grants: fairqueue.New(config.NetBird.SpareIn), metrics: config.Metrics,
		cluster: &cluster{settings: settings, client: mgr.GetClient(), live: mgr.GetAPIReader(), namespaces: mgr.GetCache().(*namespaces.Cache), recorder: config.Recorder},
	}
	o.repairs = drift.NewReporter(config.NetBird, config.Recorder, settings.SyncInterval, func() { o.hub.Publish(wake.Routine, nil, accessassertion.AuthorsTopic) })
	o.cluster.cleanup = &namespaces.Cleanup{Cache: o.cluster.namespaces, Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Role: config.CleanupRole, Kinds: kinds.Names()}
	hook, err := webhook.New(mgr, config.Webhook, settings, func() { o.hub.Publish(wake.Routine, nil, sidecarprofile.WebhookTopic) })
	if err != nil {
		return err
	}
	if o.cluster.slices, err = newSliceCache(mgr, settings.WatchNamespaces); err != nil {
		return err
	}
	monitor := probe.NewMonitor(ctx, probe.New(o.hub, probe.Connect), config.Metrics.LostPeerDeleted)
	keeper := agents.NewKeeper(o.hub)
	process := kinds.Process{Pods: monitor, Agents: keeper.Reports, Authors: o.repairs.AuthorsOf, Webhook: func(*v1alpha1.SidecarProfile) sidecarprofile.WebhookState { return hook.State() }}
	o.engine = &reconcile.Engine{
		Kinds: kinds.New(process).Enabled(settings), Settings: settings, Cluster: o.cluster, Account: o.newAccount(ctx, config), Now: time.Now, Wrote: o.reportWrite,
	}
	keeper.Engine = o.engine
	config.NetBird.Guard(reconcile.AccountGuard{
		Settings: settings, Objects: func() ([]plan.Object, error) { return o.engine.Objects(ctx) }, OnMove: o.engine.Account.Moved,
	})

	err = o.connectFeeds(ctx)
	for _, kind := range o.engine.Kinds {
		if kind.IsOurs() {
			err = errors.Join(err, o.addLoop(kind))
		} else {
			err = errors.Join(err, o.addFollower(kind))
		}
	}
	for _, runnable := range []manager.Runnable{
		hook, monitor, keeper, o.cluster.cleanup, o.repairs, manager.RunnableFunc(o.warnOfAnnotations), manager.RunnableFunc(o.limitOrphans), manager.RunnableFunc(o.keepPeople),
		manager.RunnableFunc(func(ctx context.Context) error { return o.lead(ctx, config.Token) }),
	} {
		err = errors.Join(err, mgr.Add(runnable))
	}
	return errors.Join(err, mgr.AddReadyzCheck("webhook", hook.Ready))
}

func (o *operator) newAccount(ctx context.Context, config Config) *account.Account {
	var orphans map[string]bool
	options := config.Settings.AccountOptions(o.hub)
	options.Log = o.manager.GetLogger().WithName("poller")
	options.TokenExpires = func(end time.Time) {
		if o.metrics.TokenExpires(end); !end.IsZero() {
			o.manager.GetLogger().Info("The token must be replaced before it ends, or no access will expire", "ends", end)
		}
	}
	options.Synced = func() {
		o.metrics.Synced()
		orphans = o.logNewOrphans(ctx, orphans)
	}
	return account.New(account.REST(config.NetBird), options)
}

func (o *operator) reportWrite(ctx context.Context, write reconcile.Write) {
	log.FromContext(ctx).Info("Wrote to NetBird", "change", write.Write.String(), "repair", write.Repair)
	switch {
	case write.Object == nil:
	case write.Repair:
		o.metrics.Repaired(plan.KindOf(write.Object), write.Change.Revokes())
		// The pass goes on changing its object.
		o.repairs.Report(write.Object.DeepCopyObject(), write.Write, write.Change.Fields(o.engine.Account.NameOf))
	default:
		o.cluster.Event(write.Object, corev1.EventTypeNormal, string(write.Write.Action), write.Write.String())
	}
}

// lead runs what only the leader does, beside the controllers.
func (o *operator) lead(ctx context.Context, token *netbird.Token) error {
	o.metrics.Leading(kinds.Names())
	err := o.metrics.RegisterState(func() []metrics.KindState {
		states, _ := o.survey(ctx)
		return states
	})
	if err != nil {
		return fmt.Errorf("registering the metrics: %w", err)
	}
	go o.warnOfUnserved(ctx)
	go o.watchAnnotatedIngresses(ctx)
	go o.followRename(ctx)
	go followToken(ctx, token, o.engine.Account)
	o.engine.Account.Run(log.IntoContext(ctx, log.FromContext(ctx).WithName("poller")))
	return nil
}

// followToken polls the file: the kubelet swaps a symlink, which file watches are easy to get wrong on.
func followToken(ctx context.Context, token *netbird.Token, view *account.Account) {
	failing := false
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		changed, err := token.Reload()
		if err != nil && !failing {
			log.FromContext(ctx).Error(err, "The token file cannot be used, so the last token stays")
		}
		if failing = err != nil; changed {
			log.FromContext(ctx).Info("The token has changed")
			view.TokenChanged()
		}
	}, tokenCheckPeriod)
}
