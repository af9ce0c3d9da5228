package networkrouter

import (
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterrange"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// observedRanges has no ranges of the cluster's if they are unknown.
type observedRanges struct {
	ranges  []clusterrange.Range
	unknown error
}

// clusterRanges reads the cluster's own addresses now and then, for all routers that have addressRanges.
type clusterRanges struct {
	mu     sync.Mutex
	readAt time.Time
	ranges []clusterrange.Range
}

// observe adds the routing pods' own addresses, for a pod network that does not use the Nodes' podCIDRs.
func (c *clusterRanges) observe(o *plan.Observer, pods []corev1.Pod) (observed observedRanges) {
	observed.ranges, observed.unknown = c.read(o)
	observed.ranges = append(observed.ranges, clusterrange.OfPods(pods)...)
	return observed
}

// read returns ranges that are newer than the router's spec and the resync interval. If that fails, older ones do.
func (c *clusterRanges) read(o *plan.Observer) ([]clusterrange.Range, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.readAt.After(o.ChangedAt) || o.Now.Sub(c.readAt) >= o.Settings.ResyncInterval() {
		if ranges, err := clusterrange.Read(o.Reader); err == nil {
			c.readAt, c.ranges = o.Now, ranges
		} else if c.readAt.IsZero() {
			return nil, problem.Unexplained(fmt.Errorf("reading the cluster's own addresses, to compare addressRanges with them: %w", err))
		}
	}
	return slices.Clip(c.ranges), nil
}
