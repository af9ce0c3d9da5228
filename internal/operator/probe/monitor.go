package probe

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Monitor is the operator's plan.Monitor: it remembers when each set's pods changed, and has them probed.
type Monitor struct {
	*Prober
	ctx             context.Context
	lostPeerDeleted func()

	mu        sync.Mutex
	histories map[plan.SetKey]plan.PodHistory
}

// NewMonitor returns one whose probes end with the context.
func NewMonitor(ctx context.Context, prober *Prober, lostPeerDeleted func()) *Monitor {
	return &Monitor{Prober: prober, ctx: ctx, lostPeerDeleted: lostPeerDeleted, histories: map[plan.SetKey]plan.PodHistory{}}
}

// Observe implements plan.Monitor, like the other methods.
func (m *Monitor) Observe(set plan.SetKey, pods []corev1.Pod) plan.PodHistory {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.histories[set] = m.histories[set].Observe(pods, time.Now())
	return m.histories[set]
}

func (m *Monitor) LostPeerDeleted(set plan.SetKey, pod string) plan.PodHistory {
	m.lostPeerDeleted()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.histories[set] = m.histories[set].WithLostPeerDeleted(pod, time.Now())
	return m.histories[set]
}

func (m *Monitor) Forget(set plan.SetKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.histories, set)
}

func (m *Monitor) ProbeNow(router types.NamespacedName) plan.ProbeVerdict {
	return m.Prober.ProbeNow(m.ctx, router)
}
