package networkrouter

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

type clusterRange struct {
	Prefix netip.Prefix
	// Owner says whose they are, such as "the pods of Node a".
	Owner string
}

// observedRanges has no ranges of the cluster's if they are unknown.
type observedRanges struct {
	ranges  []clusterRange
	unknown error
}

// clusterRanges reads the cluster's own addresses now and then, for all routers that have addressRanges. A watch
// of the Nodes would cost memory in every cluster.
type clusterRanges struct {
	mu     sync.Mutex
	readAt time.Time
	ranges []clusterRange
}

// observe adds the routing pods' own addresses, for a pod network that does not use the Nodes' podCIDRs.
func (c *clusterRanges) observe(o *plan.Observer, pods []corev1.Pod) (observed observedRanges) {
	observed.ranges, observed.unknown = c.read(o)
	for _, pod := range pods {
		for _, ip := range pod.Status.PodIPs {
			observed.ranges = appendRanges(observed.ranges, "one of the cluster's pods", ip.IP)
		}
	}
	return observed
}

// read returns ranges that are newer than the router's spec and the resync interval. If that fails, older ones do.
func (c *clusterRanges) read(o *plan.Observer) ([]clusterRange, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.readAt.After(o.ChangedAt) || o.Now.Sub(c.readAt) >= o.Settings.ResyncInterval() {
		services, servicesErr := rangesOfServices(o.Reader)
		nodes, nodesErr := rangesOfNodes(o.Reader)
		if err := cmp.Or(servicesErr, nodesErr); err == nil {
			c.readAt, c.ranges = o.Now, slices.Concat(services, nodes)
		} else if c.readAt.IsZero() {
			return nil, problem.Unexplained(fmt.Errorf("reading the cluster's own addresses, to compare addressRanges with them: %w", err))
		}
	}
	return slices.Clip(c.ranges), nil
}

// rangesOfServices goes by the cluster IPs in use where the API server does not tell its ranges, as before Kubernetes 1.33.
func rangesOfServices(reader plan.Reader) (ranges []clusterRange, err error) {
	err = reader.ListLive(&networkingv1.ServiceCIDR{}, "", metav1.ListOptions{}, func(item plan.Object) {
		ranges = appendRanges(ranges, "the cluster's Services", item.(*networkingv1.ServiceCIDR).Spec.CIDRs...)
	})
	if len(ranges) > 0 || err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
		return ranges, err
	}
	services, err := reader.ListCached(&corev1.Service{}, "")
	for _, service := range services {
		ranges = appendRanges(ranges, "one of the cluster's Services", service.(*corev1.Service).Spec.ClusterIPs...)
	}
	slices.SortFunc(ranges, func(a, b clusterRange) int { return a.Prefix.Compare(b.Prefix) })
	return ranges, err
}

func rangesOfNodes(reader plan.Reader) (ranges []clusterRange, err error) {
	err = reader.ListLive(&corev1.Node{}, "", metav1.ListOptions{}, func(item plan.Object) {
		node := item.(*corev1.Node)
		ranges = appendRanges(ranges, "the pods of Node "+node.Name, node.Spec.PodCIDRs...)
		for _, entry := range node.Status.Addresses {
			ranges = appendRanges(ranges, "Node "+node.Name, entry.Address)
		}
	})
	return ranges, err
}

// appendRanges takes IPs and CIDRs, and skips anything else, such as a hostname.
func appendRanges(ranges []clusterRange, owner string, texts ...string) []clusterRange {
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text); err == nil {
			ranges = append(ranges, clusterRange{Prefix: netip.PrefixFrom(ip, ip.BitLen()), Owner: owner})
		} else if prefix, err := netip.ParsePrefix(text); err == nil {
			ranges = append(ranges, clusterRange{Prefix: prefix, Owner: owner})
		}
	}
	return ranges
}
