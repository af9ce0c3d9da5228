package controller

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// checkForTwin fails while another live cluster has our name. Markers alone cannot tell a twin from
// the cluster that this one was rebuilt from; its connected peers can.
func (p *pass) checkForTwin(ctx context.Context) error {
	networks, err := p.netbird.Networks(ctx)
	if err != nil || p.TakeOver {
		return err
	}
	for _, network := range networks.Find(account.OfOtherInstallation()) {
		live, err := p.routedByOthers(ctx, network)
		if err != nil {
			return err
		}
		if live {
			problem := lifecycle.Stalled(v1alpha1.ReasonTwinCluster,
				"another live cluster is also named %q: its peers are connected to network %q. Nothing is written to NetBird until they are gone. "+
					"Give each cluster its own --cluster-name, or start this one with --take-over", p.ClusterName, network.Name)
			problem.Unsynced = true
			return problem
		}
	}
	return nil
}

func (p *pass) routedByOthers(ctx context.Context, network account.Network) (bool, error) {
	connected, err := p.connectedHostnames(ctx, network)
	if err != nil || len(connected) == 0 {
		return false, err
	}
	if !p.watches(network.Marker.Namespace) {
		return true, nil
	}
	var pods corev1.PodList
	if err := podsByRouter.list(ctx, p, network.Marker.Namespace, &pods); err != nil {
		return false, err
	}
	ready := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return readySince(&pod).IsZero() })
	if outnumber(connected, ready) {
		return true, nil
	}

	// Restored pods have the names of the originals, so only a listing that has ours too can show the originals up.
	var since time.Time
	for i := range ready {
		if at := readySince(&ready[i]).Add(time.Second); at.After(since) {
			since = at
		}
	}
	if since.After(p.StartedAt) {
		since = p.StartedAt
	}
	if err := p.netbird.Refresh(ctx, account.Peers, since); err != nil {
		return false, err
	}
	connected, err = p.connectedHostnames(ctx, network)
	return outnumber(connected, ready), err
}

// connectedHostnames lists the connected routing peers in a network's own group.
func (p *pass) connectedHostnames(ctx context.Context, network account.Network) ([]string, error) {
	groups, err := p.netbird.Groups(ctx)
	if err != nil {
		return nil, err
	}
	peers, err := p.netbird.Peers(ctx)
	if err != nil {
		return nil, err
	}
	var hostnames []string
	for _, group := range peerGroupsOf(groups, network.Marker.Owner, network.Marker.GroupID) {
		for _, peer := range peers.Find(account.UsingGroup(group.ID)) {
			if peer.Connected && peer.Ephemeral {
				hostnames = append(hostnames, peer.Hostname)
			}
		}
	}
	return hostnames, nil
}

// outnumber says whether some peer is left when each pod has accounted for one.
func outnumber(hostnames []string, pods []corev1.Pod) bool {
	unexplained := slices.Clone(hostnames)
	for i := range pods {
		if at := slices.Index(unexplained, workload.Hostname(&pods[i])); at >= 0 {
			unexplained = slices.Delete(unexplained, at, at+1)
		}
	}
	return len(unexplained) > 0
}
