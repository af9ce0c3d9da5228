package agenttable

import (
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterrange"
)

func prefixes(texts ...string) []netip.Prefix { return plan.Each(texts, netip.MustParsePrefix) }

var (
	// linkLocal has the clouds' metadata services too, some of which are not in those ranges.
	linkLocal     = prefixes("169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32", "168.63.129.16/32")
	privateRanges = prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
)

func HasExit(t *table.Table) bool {
	return slices.ContainsFunc(t.Resources, func(resource table.Resource) bool { return table.IsExit(resource.Prefix) })
}

// ClusterOf returns what an exit node must not lead to. What is not known is closed widely, and guess then says so.
func ClusterOf(cluster plan.Cluster, read []clusterrange.Range, unread error, pods []corev1.Pod) (closed []netip.Prefix, guess string) {
	ranges := slices.Clone(read)
	for _, service := range cluster.Find(servicesByNamespace, all) {
		// kube-proxy answers for these on every node, past any firewall before them.
		ranges = clusterrange.Append(ranges, clusterrange.Services, "", outerAddresses(service.(*corev1.Service))...)
	}
	closed = slices.Clone(linkLocal)
	for _, each := range ranges {
		if each.Kind == clusterrange.Pods || each.Kind == clusterrange.Service {
			// The next Node or Service gets its addresses nearby, before they are read.
			each.Prefix = widened(each.Prefix)
		}
		closed = append(closed, each.Prefix)
	}
	var guessed []netip.Prefix
	for _, pod := range clusterrange.OfPods(pods) {
		if !slices.ContainsFunc(read, func(each clusterrange.Range) bool {
			// With hostNetwork, a pod has its Node's address.
			return (each.Kind == clusterrange.Pods || each.Kind == clusterrange.Node) && each.Prefix.Overlaps(pod.Prefix)
		}) {
			guessed = append(guessed, rangeAround(pod.Prefix))
		}
	}
	if !slices.ContainsFunc(read, func(each clusterrange.Range) bool { return each.Kind == clusterrange.Pods }) && len(guessed) == 0 {
		for _, each := range read {
			if each.Kind == clusterrange.Node && slices.ContainsFunc(privateRanges, each.Prefix.Overlaps) {
				guessed = append(guessed, rangeAround(each.Prefix))
			}
		}
	}
	switch {
	case unread != nil:
		guessed, guess = append(guessed, privateRanges...), "the cluster's own addresses cannot be read, so the exit node leads to no private address"
	case len(guessed) > 0:
		guess = "the Nodes do not tell which addresses pods have, so the exit node leads to nothing in " + strings.Join(plan.TextsOf(merged(guessed)), " and ")
	}
	return merged(append(closed, guessed...)), guess
}

func widened(prefix netip.Prefix) netip.Prefix {
	bits := 16
	if prefix.Addr().Is6() {
		bits = 56
	}
	return netip.PrefixFrom(prefix.Addr(), min(bits, prefix.Bits())).Masked()
}

func rangeAround(prefix netip.Prefix) netip.Prefix {
	if i := slices.IndexFunc(privateRanges, prefix.Overlaps); i >= 0 {
		return privateRanges[i]
	}
	return widened(prefix)
}

func merged(prefixes []netip.Prefix) []netip.Prefix {
	var builder netipx.IPSetBuilder
	for _, prefix := range prefixes {
		builder.AddPrefix(prefix)
	}
	// They are all valid.
	set, _ := builder.IPSet()
	return set.Prefixes()
}
