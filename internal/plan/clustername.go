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

// NameCheck says whether this cluster may write what carries its name.
type NameCheck int

// The results, from best to worst.
const (
	// Unique means that no other live cluster has the name.
	Unique NameCheck = iota
	// LastSeenUnique means that none had it when NetBird could last be read. That is enough to revoke.
	LastSeenUnique
	// Unchecked allows no write.
	Unchecked
	// Conflict means that another has it.
	Conflict
)

// CheckClusterNameConflict looks for another live cluster with our name. Markers alone cannot tell it from
// the cluster that this one was rebuilt from; its connected peers can. HasIDs is what the object's kind says of it.
func CheckClusterNameConflict(in Input, object v1alpha1.Object, hasIDs bool) (NameCheck, error) {
	if in.Settings.TakeOver {
		return Unique, nil
	}
	p := newPlanner(in, object)
	suspects := p.view.Networks().Find(account.OfOtherInstallation())
	for _, network := range suspects {
		if p.isRoutedByOthers(network) && p.view.IsComplete() {
			return Conflict, nameConflictProblem(describeNameConflict(p.settings, network))
		}
	}
	switch synced := conditionOf(object, v1alpha1.SyncedCondition); {
	case p.view.IsComplete():
		return Unique, nil
	case len(suspects) == 0 && p.view.IsKnown(account.Networks):
		return LastSeenUnique, nil
	case synced.Reason == v1alpha1.ReasonTwinCluster:
		return Conflict, nameConflictProblem(synced.Message)
	case len(suspects) == 0 && p.view.Fails(account.Networks) && hasIDs:
		return LastSeenUnique, nil
	default:
		return Unchecked, nil
	}
}

func describeNameConflict(settings *Settings, network account.Network) string {
	const message = "another live cluster is %s named %q: its peers are connected to network %q. Nothing is written to NetBird until they are gone. " +
		"%s, or start this one with --take-over"
	if network.Marker.HasPreviousName() {
		return fmt.Sprintf(message, "still", settings.PreviousClusterName, network.Name, "Remove --previous-cluster-name")
	}
	return fmt.Sprintf(message, "also", settings.ClusterName, network.Name, "Give each cluster its own --cluster-name")
}

func nameConflictProblem(message string) error {
	conflict := problem.Stalled(v1alpha1.ReasonTwinCluster, "%s", message)
	conflict.Unsynced = true
	return conflict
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
