package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// Standing says whether this cluster may write what carries its name.
type Standing int

// The standings.
const (
	// Sole means that no other live cluster has the name.
	Sole Standing = iota
	// Presumed means that none had it when NetBird could last be read. That is enough to revoke.
	Presumed
	// Unknown allows no write.
	Unknown
	// Contested means that one has.
	Contested
)

// CheckTwin looks for another live cluster with our name. Markers alone cannot tell such a twin from
// the cluster that this one was rebuilt from; its connected peers can.
func CheckTwin(in Input, object v1alpha1.Object) (Standing, error) {
	if in.Settings.TakeOver {
		return Sole, nil
	}
	p := newPlanner(in, object)
	suspects := p.view.Networks().Find(account.OfOtherInstallation())
	for _, network := range suspects {
		if p.isRoutedByOthers(network) && p.view.IsComplete() {
			return Contested, twinProblem(describeTwin(p.settings, network))
		}
	}
	switch synced := conditionOf(object, v1alpha1.SyncedCondition); {
	case p.view.IsComplete():
		return Sole, nil
	case len(suspects) == 0 && p.view.IsKnown(account.Networks):
		return Presumed, nil
	case synced.Reason == v1alpha1.ReasonTwinCluster:
		return Contested, twinProblem(synced.Message)
	case len(suspects) == 0 && p.view.Fails(account.Networks) && hasIDs(object):
		return Presumed, nil
	default:
		return Unknown, nil
	}
}

func describeTwin(settings *Settings, network account.Network) string {
	const message = "another live cluster is %s named %q: its peers are connected to network %q. Nothing is written to NetBird until they are gone. " +
		"%s, or start this one with --take-over"
	if network.Marker.HasPreviousName() {
		return fmt.Sprintf(message, "still", settings.PreviousClusterName, network.Name, "Remove --previous-cluster-name")
	}
	return fmt.Sprintf(message, "also", settings.ClusterName, network.Name, "Give each cluster its own --cluster-name")
}

func twinProblem(message string) error {
	twin := problem.Stalled(v1alpha1.ReasonTwinCluster, "%s", message)
	twin.Unsynced = true
	return twin
}

// hasIDs says that an object which can take access away has been in step with NetBird before.
func hasIDs(object v1alpha1.Object) bool {
	switch object := object.(type) {
	case *v1alpha1.AccessPolicy:
		return len(object.Status.PolicyIDs) > 0
	case *v1alpha1.NetworkResource:
		return object.Status.ResourceID != ""
	case *v1alpha1.SetupKey:
		return object.Status.SetupKeyID != ""
	case *v1alpha1.PublishedRoute:
		return len(object.Status.Services) > 0
	case *v1alpha1.DNSZone:
		return object.Status.ZoneID != ""
	default:
		return false
	}
}

func (p *planner) isRoutedByOthers(network account.Network) bool {
	connected := p.connectedHostnames(network)
	if len(connected) == 0 || !p.settings.Watches(network.Marker.Namespace) {
		return len(connected) > 0
	}
	ready := slices.DeleteFunc(Find[*corev1.Pod](p.in.Cluster, PodsBySet, network.Marker.Namespace), func(pod *corev1.Pod) bool { return !isReady(pod) })
	if hasPeerWithoutPod(connected, ready) {
		return true
	}
	// Restored pods have the names of the originals, so only a listing that has ours too can show the originals up.
	for _, pod := range ready {
		p.view.Require(account.Peers, slices.MinFunc([]time.Time{readySince(pod).Add(time.Second), p.in.StartedAt}, time.Time.Compare))
	}
	return false
}

// connectedHostnames lists the connected routing peers in a network's own group.
func (p *planner) connectedHostnames(network account.Network) (hostnames []string) {
	peers := p.view.Peers()
	for _, group := range p.peerGroupsOf(network.Marker.Owner, network.Marker.GroupID) {
		for _, peer := range peers.Find(account.UsingGroup(group.ID)) {
			if peer.Connected && peer.Ephemeral {
				hostnames = append(hostnames, peer.Hostname)
			}
		}
	}
	return hostnames
}

// hasPeerWithoutPod says whether some peer is left when each pod has accounted for one.
func hasPeerWithoutPod(hostnames []string, pods []*corev1.Pod) bool {
	unexplained, unknownNames := slices.Clone(hostnames), 0
	for _, pod := range pods {
		name := workload.PeerNameOf(pod)
		if at := slices.IndexFunc(unexplained, name.Matches); at >= 0 {
			unexplained = slices.Delete(unexplained, at, at+1)
		} else if name.MayDiffer {
			unknownNames++
		}
	}
	return len(unexplained) > unknownNames
}
