package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/jsondepth"
	"github.com/netbird-operator/netbird-operator/internal/operator/controller"
	"github.com/netbird-operator/netbird-operator/internal/operator/leader"
	"github.com/netbird-operator/netbird-operator/internal/operator/metrics"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/operator/optional"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/version"
)

func newManager(o options, counters *metrics.Metrics, lease *leader.Lock) (manager.Manager, error) {
	cluster, err := config.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster: %w", err)
	}
	cluster.UserAgent = names.Operator + "/" + version.String()
	// Pod Security warns of every privileged Deployment, and status says it better.
	cluster.WarningHandlerWithContext = rest.NoWarnings{}
	unfenced := rest.CopyConfig(cluster)
	cluster.Wrap(jsondepth.Truncate)
	cluster.Wrap(lease.FenceWrites)

	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, discoveryv1.AddToScheme, policyv1.AddToScheme,
		rbacv1.AddToScheme, authenticationv1.AddToScheme, networkingv1.AddToScheme, v1alpha1.AddToScheme,
		gatewayv1.Install, gatewayv1beta1.Install, gatewayv1alpha2.Install, gatewayv1alpha3.Install)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	mgr, err := manager.New(cluster, manager.Options{
		// The NetBird client logs through its context, whichever runnable calls it.
		BaseContext: func() context.Context { return log.IntoContext(context.Background(), log.Log) },

		Scheme:                 scheme,
		MapperProvider:         optional.NewMapper,
		Cache:                  controller.CacheOptions(),
		NewCache:               namespaces.NewCache(o.settings.WatchNamespaces, func(name string, state namespaces.State) { counters.NamespaceIs(name, string(state)) }),
		Client:                 client.Options{FieldOwner: names.Operator},
		Metrics:                metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress: o.healthAddress,

		LeaderElection:                      o.leaderElect,
		LeaderElectionID:                    names.Lease,
		LeaderElectionResourceLockInterface: lease,
		LeaderElectionReleaseOnCancel:       true,
		LeaseDuration:                       &o.leaseDuration,
		RenewDeadline:                       new(o.leaseDuration * 2 / 3),
		RetryPeriod:                         new(o.leaseDuration * 2 / 15),
	})
	if err == nil && o.leaderElect {
		lease.Interface, err = leaderelection.NewResourceLock(unfenced, mgr, leaderelection.Options{
			LeaderElection: true, LeaderElectionID: names.Lease, LeaderElectionNamespace: o.runtimeNamespace, RenewDeadline: o.leaseDuration * 2 / 3,
		})
	}
	if err != nil && o.leaderElect && o.runtimeNamespace == "" {
		return nil, fmt.Errorf("starting (outside a pod, leader election needs --runtime-namespace): %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("starting: %w", err)
	}
	if _, err := mgr.GetRESTMapper().RESTMapping(v1alpha1.GroupVersion.WithKind(v1alpha1.AccessPolicyKind).GroupKind()); meta.IsNoMatchError(err) {
		return nil, errors.New("this operator's CRDs are not installed: apply the chart or config/crd/bases first")
	}
	ready := &cacheSynced{}
	return mgr, errors.Join(mgr.Add(ready), mgr.AddHealthzCheck("running", healthz.Ping), mgr.AddReadyzCheck("cache", ready.check))
}

// cacheSynced makes the pod ready once the manager has filled its cache. Readiness does not depend on
// leading or on NetBird: a standby is ready to take over, and a restart does not end an outage.
type cacheSynced struct{ synced atomic.Bool }

func (c *cacheSynced) Start(context.Context) error {
	c.synced.Store(true)
	return nil
}

func (*cacheSynced) NeedLeaderElection() bool { return false }

func (c *cacheSynced) check(*http.Request) error {
	if !c.synced.Load() {
		return errors.New("the cache is not filled yet")
	}
	return nil
}

// newRecorder merges no Events. The default one merges those with the same reason and drops all
// but 25 an object, which would hide writes to NetBird.
func newRecorder(mgr manager.Manager) (recorder record.EventRecorder, stop func(), err error) {
	const unlimited = 1 << 20
	core, err := typedcorev1.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, nil, fmt.Errorf("creating the client for Events: %w", err)
	}
	broadcaster := record.NewBroadcaster(record.WithCorrelatorOptions(record.CorrelatorOptions{LRUCacheSize: 256, BurstSize: unlimited, MaxEvents: unlimited}))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: core.Events("")})
	return broadcaster.NewRecorder(mgr.GetScheme(), corev1.EventSource{Component: names.Operator}), broadcaster.Shutdown, nil
}
