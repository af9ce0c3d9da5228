// Package clusterrange finds the addresses that are the cluster's own.
package clusterrange

import (
	"cmp"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

type Kind int

const (
	// Services is a range that the API server tells, and Service one address of a range that it does not.
	Services Kind = iota
	Service
	// Pods is a Node's range, and Pod one address.
	Pods
	Pod
	Node
)

type Range struct {
	Prefix netip.Prefix
	Kind   Kind
	// Owner says whose they are, such as "the pods of Node a".
	Owner string
}

// Read asks the API server. A watch of the Nodes would cost memory in every cluster.
func Read(reader plan.Reader) ([]Range, error) {
	services, servicesErr := rangesOfServices(reader)
	nodes, nodesErr := rangesOfNodes(reader)
	return slices.Concat(services, nodes), cmp.Or(servicesErr, nodesErr)
}

// OfPods is for a pod network that does not use the Nodes' podCIDRs.
func OfPods(pods []corev1.Pod) (ranges []Range) {
	for _, pod := range pods {
		for _, ip := range pod.Status.PodIPs {
			ranges = Append(ranges, Pod, "one of the cluster's pods", ip.IP)
		}
	}
	return ranges
}

// rangesOfServices goes by the cluster IPs in use where the API server does not tell its ranges, as before Kubernetes 1.33.
func rangesOfServices(reader plan.Reader) (ranges []Range, err error) {
	err = reader.ListLive(&networkingv1.ServiceCIDR{}, "", metav1.ListOptions{}, func(item plan.Object) {
		ranges = Append(ranges, Services, "the cluster's Services", item.(*networkingv1.ServiceCIDR).Spec.CIDRs...)
	})
	if len(ranges) > 0 || err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
		return ranges, err
	}
	services, err := reader.ListCached(&corev1.Service{}, "")
	for _, service := range services {
		ranges = Append(ranges, Service, "one of the cluster's Services", service.(*corev1.Service).Spec.ClusterIPs...)
	}
	slices.SortFunc(ranges, func(a, b Range) int { return a.Prefix.Compare(b.Prefix) })
	return ranges, err
}

func rangesOfNodes(reader plan.Reader) (ranges []Range, err error) {
	err = reader.ListLive(&corev1.Node{}, "", metav1.ListOptions{}, func(item plan.Object) {
		node := item.(*corev1.Node)
		ranges = Append(ranges, Pods, "the pods of Node "+node.Name, node.Spec.PodCIDRs...)
		for _, entry := range node.Status.Addresses {
			ranges = Append(ranges, Node, "Node "+node.Name, entry.Address)
		}
	})
	return ranges, err
}

// Append takes IPs and CIDRs, and skips anything else, such as a hostname.
func Append(ranges []Range, kind Kind, owner string, texts ...string) []Range {
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text); err == nil {
			ranges = append(ranges, Range{Prefix: netip.PrefixFrom(ip, ip.BitLen()), Kind: kind, Owner: owner})
		} else if prefix, err := netip.ParsePrefix(text); err == nil {
			ranges = append(ranges, Range{Prefix: prefix, Kind: kind, Owner: owner})
		}
	}
	return ranges
}
