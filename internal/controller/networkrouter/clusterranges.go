package networkrouter

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const nodesPerPage = 200

// clusterRanges reads the cluster's own addresses now and then, for all routers that have addressRanges. A watch
// of the Nodes would cost memory in every cluster.
type clusterRanges struct {
	operator *scope.Operator

	mu     sync.Mutex
	readAt time.Time
	ranges []plan.ClusterRange
}

// since returns ranges that were read after a time, and within the resync period. If that fails, older ones do.
func (c *clusterRanges) since(ctx context.Context, changedAt time.Time) ([]plan.ClusterRange, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.readAt.After(changedAt) && time.Since(c.readAt) < c.operator.Resync {
		return c.ranges, nil
	}
	startedAt := time.Now()
	services, servicesErr := c.ofServices(ctx)
	nodes, nodesErr := c.ofNodes(ctx)
	if err := cmp.Or(servicesErr, nodesErr); err != nil && c.readAt.IsZero() {
		return nil, fmt.Errorf("reading the cluster's own addresses, to compare addressRanges with them: %w", err)
	} else if err != nil {
		log.FromContext(ctx).Error(err, "The cluster's own addresses cannot be read again, so the last ones stay")
		return c.ranges, nil
	}
	c.readAt, c.ranges = startedAt, slices.Concat(services, nodes)
	return c.ranges, nil
}

// ofServices goes by the cluster IPs in use where the API server does not tell its ranges, as before Kubernetes 1.33.
func (c *clusterRanges) ofServices(ctx context.Context) (ranges []plan.ClusterRange, err error) {
	var list networkingv1.ServiceCIDRList
	if err := c.operator.Live.List(ctx, &list); err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
		return nil, err
	}
	for _, item := range list.Items {
		ranges = appendRanges(ranges, "the cluster's Services", item.Spec.CIDRs...)
	}
	if len(ranges) > 0 {
		return ranges, nil
	}
	services, err := c.operator.Cached(ctx, corev1.SchemeGroupVersion.WithKind("Service"))
	for _, service := range services {
		ranges = appendRanges(ranges, "one of the cluster's Services", service.(*corev1.Service).Spec.ClusterIPs...)
	}
	slices.SortFunc(ranges, func(a, b plan.ClusterRange) int { return a.Prefix.Compare(b.Prefix) })
	return ranges, err
}

func (c *clusterRanges) ofNodes(ctx context.Context) (ranges []plan.ClusterRange, err error) {
	for next := ""; ; {
		var page corev1.NodeList
		if err := c.operator.Live.List(ctx, &page, client.Limit(nodesPerPage), client.Continue(next)); err != nil {
			return nil, err
		}
		for _, node := range page.Items {
			ranges = appendRanges(ranges, "the pods of Node "+node.Name, node.Spec.PodCIDRs...)
			for _, entry := range node.Status.Addresses {
				ranges = appendRanges(ranges, "Node "+node.Name, entry.Address)
			}
		}
		if next = page.Continue; next == "" {
			return ranges, nil
		}
	}
}

// appendRanges takes IPs and CIDRs, and skips anything else, such as a hostname.
func appendRanges(ranges []plan.ClusterRange, owner string, texts ...string) []plan.ClusterRange {
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text); err == nil {
			ranges = append(ranges, plan.ClusterRange{Prefix: netip.PrefixFrom(ip, ip.BitLen()), Owner: owner})
		} else if prefix, err := netip.ParsePrefix(text); err == nil {
			ranges = append(ranges, plan.ClusterRange{Prefix: prefix, Owner: owner})
		}
	}
	return ranges
}

// withPods adds the routing pods' own addresses, for a pod network that does not use the Nodes' podCIDRs.
func withPods(ranges []plan.ClusterRange, pods []corev1.Pod) []plan.ClusterRange {
	ranges = slices.Clip(ranges)
	for _, pod := range pods {
		for _, ip := range pod.Status.PodIPs {
			ranges = appendRanges(ranges, "one of the cluster's pods", ip.IP)
		}
	}
	return ranges
}
