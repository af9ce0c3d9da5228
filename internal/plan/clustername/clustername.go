// Package clustername finds out whether another live cluster writes to NetBird under this one's name.
package clustername

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// Check says whether this cluster may write what carries its name.
type Check int

const (
	// Unique means that no other live cluster has the name.
	Unique Check = iota
	// LastSeenUnique means that none had it when NetBird could last be read. That is enough to revoke.
	LastSeenUnique
	// Unchecked allows no write.
	Unchecked
	// Conflict means that another has it.
	Conflict
)

// CheckConflict looks for another live cluster with our name. Markers alone cannot tell it from
// the cluster that this one was rebuilt from; its connected peers can. HasIDs is what the object's kind says of it.
func CheckConflict(in plan.Input, object v1alpha1.Object, hasIDs bool) (Check, error) {
	if in.Settings.TakeOver {
		return Unique, nil
	}
	p := plan.NewPlanner(in, object)
	suspects := p.View.Networks().Find(account.OfOtherInstallation())
	for _, network := range suspects {
		if isRoutedByOthers(p, network) && p.View.IsComplete() {
			return Conflict, conflictProblem(describeConflict(p.Settings, network))
		}
	}
	switch synced := plan.ConditionOf(object, v1alpha1.SyncedCondition); {
	case p.View.IsComplete():
		return Unique, nil
	case len(suspects) == 0 && p.View.IsKnown(account.Networks):
		return LastSeenUnique, nil
	case synced.Reason == v1alpha1.ReasonTwinCluster:
		return Conflict, conflictProblem(synced.Message)
	case len(suspects) == 0 && p.View.Fails(account.Networks) && hasIDs:
		return LastSeenUnique, nil
	default:
		return Unchecked, nil
	}
}

func describeConflict(settings *plan.Settings, network account.Network) string {
	const message = "another live cluster is %s named %q: its peers are connected to network %q. Nothing is written to NetBird until they are gone. " +
		"%s, or start this one with --take-over"
	if network.Marker.HasPreviousName() {
		return fmt.Sprintf(message, "still", settings.PreviousClusterName, network.Name, "Remove --previous-cluster-name")
	}
	return fmt.Sprintf(message, "also", settings.ClusterName, network.Name, "Give each cluster its own --cluster-name")
}

func conflictProblem(message string) error {
	conflict := problem.Stalled(v1alpha1.ReasonTwinCluster, "%s", message)
	conflict.Unsynced = true
	return conflict
}

func isRoutedByOthers(p *plan.Planner, network account.Network) bool {
	connected := connectedHostnames(p, network)
	if len(connected) == 0 || !p.Settings.Watches(network.Marker.Namespace) {
		return len(connected) > 0
	}
	ready := slices.DeleteFunc(plan.Find[*corev1.Pod](p.Input.Cluster, plan.PodsBySet, network.Marker.Namespace), func(pod *corev1.Pod) bool { return !peerset.IsReady(pod) })
	if hasPeerWithoutPod(connected, ready) {
		return true
	}
	// Restored pods have the names of the originals, so only a listing that has ours too can show the originals up.
	for _, pod := range ready {
		p.View.Require(account.Peers, slices.MinFunc([]time.Time{peerset.ReadySince(pod).Add(time.Second), p.Input.StartedAt}, time.Time.Compare))
	}
	return false
}

// connectedHostnames lists the connected routing peers in a network's own group.
func connectedHostnames(p *plan.Planner, network account.Network) (hostnames []string) {
	peers := p.View.Peers()
	for _, group := range p.PeerGroupsOf(network.Marker.Owner, network.Marker.GroupID) {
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
