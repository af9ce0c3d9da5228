package plan

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

type Settings struct {
	ClusterName string
	// PreviousClusterName is in markers that are still this cluster's, and are to be written anew.
	PreviousClusterName string
	// PreviousAccount is the id of a NetBird account that the objects may leave for the token's.
	PreviousAccount string
	// Installation tells this cluster from another with the same name.
	Installation string
	// ClusterDNS is the suffix of Services' names, such as svc.cluster.local.
	ClusterDNS         string
	Workload           workload.Settings
	WatchNamespaces    []string
	RestrictNamespaces bool
	// TrustedNamespaces has the operator's own too. AllNamespaces stands for every one.
	TrustedNamespaces []string
	// WarnOnly reports what the namespaces' limits would refuse, and refuses nothing.
	WarnOnly bool
	TakeOver bool
	// ProbeRouters has the operator find out for itself that a routing pod's node is lost.
	ProbeRouters bool
	// CiliumNamespace is where Cilium's settings are looked for. Without one, each router goes on forwarding as it does.
	CiliumNamespace string
	// DefaultRouter is for Services that ask to be exposed and name no router.
	DefaultRouter v1alpha1.RouterReference
	// GatewayAPI has the operator serve Gateways and their routes.
	GatewayAPI bool
	// AllowedAPIServers are the URLs besides the cluster's own that a ClusterProxy may send its token to.
	AllowedAPIServers []string
	WebhookLimits     WebhookLimits
	// SyncInterval is how often NetBird is polled.
	SyncInterval time.Duration
}

func (s *Settings) Watches(namespace string) bool {
	return len(s.WatchNamespaces) == 0 || slices.Contains(s.WatchNamespaces, namespace)
}

// Scopes are the namespaces to list in, or NamespaceAll alone.
func (s *Settings) Scopes() []string {
	if len(s.WatchNamespaces) == 0 {
		return []string{metav1.NamespaceAll}
	}
	return slices.Clone(s.WatchNamespaces)
}

func (s *Settings) OwnerOf(object Object) account.Owner {
	return s.Owner(KindOf(object), object.GetNamespace(), object.GetName())
}

func (s *Settings) Owner(kind, namespace, name string) account.Owner {
	return account.NewOwner(s.ClusterName, kind, namespace, name)
}

// WebhookLimits are an administrator's, and hold for every profile.
type WebhookLimits struct {
	// Namespaces and Pods must match too. Nil matches all.
	Namespaces, Pods *metav1.LabelSelector
	// IgnoreFailures lets pods start while the operator is down, whatever their profile says.
	IgnoreFailures bool
}

// ResyncInterval is how often every object is planned without a cause.
func (s *Settings) ResyncInterval() time.Duration { return max(10*s.SyncInterval, 30*time.Second) }

func (s *Settings) AccountOptions(hub *wake.Hub) account.Options {
	return account.Options{
		ClusterName: s.ClusterName, PreviousClusterName: s.PreviousClusterName, Installation: s.Installation,
		SyncInterval: s.SyncInterval, Publishes: s.GatewayAPI, Hub: hub,
	}
}
