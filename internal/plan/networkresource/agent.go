package networkresource

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
)

// warnOfAgent says what the router's agents have seen of the resource, or what it lacks without them.
func (r *resourcePlanner) warnOfAgent(found target) {
	if found.router.Spec.ExistingPeers != nil {
		return
	}
	router := plan.KeyOf(found.router)
	for _, routed := range found.addresses {
		switch prefix, _ := netip.ParsePrefix(routed.Stored()); {
		case table.IsExit(prefix):
			networkrouter.WarnIfNoAgent(r.p, router, routed.String()+" also leads to every pod, Service and node of the cluster, and to its link-local addresses")
		case !routed.IsDomain():
		case found.service == nil && address.InZone(routed.String(), r.p.Settings.ClusterDNS), found.service != nil && found.service.Spec.ClusterIP == corev1.ClusterIPNone:
			networkrouter.WarnIfNoAgent(r.p, router, "the address of a pod that leaves the Service stays open, also when another pod gets it, until the routing pods are replaced")
		}
	}
	for _, own := range r.own {
		if len(r.p.Input.Cluster.Find(networkrouter.ByUnansweredResource, own.ID)) > 0 {
			r.p.Warn(v1alpha1.ReasonNoAnswer, "peers' connections to %s leave the routing pods, and get no answer", address.Canonical(own.Address)).
				WithFix("Check that something is there to answer on the port, and that no NetworkPolicy or firewall drops what the routing pods send")
		}
	}
}
