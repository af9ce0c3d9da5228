package networkrouter

import (
	"strconv"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	ciliumConfig = "cilium-config"
	// ciliumRemedy is the value of Cilium's chart behind bpf-lb-sock-hostns-only.
	ciliumRemedy = "socketLB.hostNamespaceOnly=true"
)

// translatesOnlySockets says whether Cilium's settings leave packets that a pod forwards without a way to a Service.
func translatesOnlySockets(settings map[string]string) bool {
	isOn := func(name string) bool {
		on, _ := strconv.ParseBool(settings[name])
		return on
	}
	// Before Cilium 1.14 the replacement was called strict.
	return (isOn("kube-proxy-replacement") || settings["kube-proxy-replacement"] == "strict") && !isOn("bpf-lb-sock-hostns-only")
}

// cilium reads Cilium's settings now and then, for all routers.
type cilium struct {
	mu          sync.Mutex
	readAt      time.Time
	onlySockets bool
}

// needsUserSpace leaves a router as it is while the settings are not known, so that a failed read rolls no pods.
func (c *cilium) needsUserSpace(o *plan.Observer, deployment *appsv1.Deployment) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if namespace := o.Settings.CiliumNamespace; namespace != "" && (!c.readAt.After(o.ChangedAt) || o.Now.Sub(c.readAt) >= o.Settings.ResyncInterval()) {
		config := &corev1.ConfigMap{}
		if _, err := o.Reader.GetLive(types.NamespacedName{Namespace: namespace, Name: ciliumConfig}, config); err == nil {
			c.readAt, c.onlySockets = o.Now, translatesOnlySockets(config.Data)
		}
	}
	if c.readAt.IsZero() {
		return workload.ForwardsInUserSpace(deployment)
	}
	return c.onlySockets
}
