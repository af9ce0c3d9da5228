package probe

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

// Monitor is the operator's peerset.Monitor: it remembers when each set's pods changed, and has them probed.
type Monitor struct {
	*Prober
	ctx             context.Context
	lostPeerDeleted func()

	mu        sync.Mutex
	histories map[peerset.Key]peerset.PodHistory
}

// NewMonitor returns one whose probes end with the context.
func NewMonitor(ctx context.Context, prober *Prober, lostPeerDeleted func()) *Monitor {
	return &Monitor{Prober: prober, ctx: ctx, lostPeerDeleted: lostPeerDeleted, histories: map[peerset.Key]peerset.PodHistory{}}
}

// Observe implements peerset.Monitor, like the other methods.
func (m *Monitor) Observe(set peerset.Key, pods []corev1.Pod) peerset.PodHistory {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.histories[set] = m.histories[set].Observe(pods, time.Now())
	return m.histories[set]
}

func (m *Monitor) LostPeerDeleted(set peerset.Key, pod string) peerset.PodHistory {
	m.lostPeerDeleted()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.histories[set] = m.histories[set].WithLostPeerDeleted(pod, time.Now())
	return m.histories[set]
}

func (m *Monitor) Forget(set peerset.Key) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.histories, set)
}

func (m *Monitor) ProbeNow(router types.NamespacedName) peerset.ProbeVerdict {
	return m.Prober.ProbeNow(m.ctx, router)
}
