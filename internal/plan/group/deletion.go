package group

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func (g groupPlanner) finalize(keptByParent bool) error {
	// A group that cannot be found, or is not ours, leaves nothing to delete.
	remote, err := g.locate()
	if err != nil || remote.holding != v1alpha1.Owned {
		return nil
	}
	if g.record(remote); keptByParent {
		return nil
	}
	if err := g.awaitNewOwner(remote); err != nil {
		return err
	}
	if cause := g.whyKept(remote); cause != "" {
		g.p.Notify("Kept", "Group %q stays in NetBird, because %s", remote.Name, cause)
		return nil
	}
	return groupref.Delete(g.p, remote.Group)
}

// whyKept is empty for a group that goes with its object.
func (g groupPlanner) whyKept(remote heldGroup) string {
	switch {
	case g.isKeptForOthers(remote.Group):
		return "something else uses it"
	case !g.p.RouterBehind(remote.Group).IsZero():
		return ""
	case bool(remote.HasPeers) && g.p.View.Require(account.Peers, g.p.Input.ChangedAt) && slices.ContainsFunc(g.p.View.Peers().Find(account.UsingGroup(remote.ID)), g.isOthersPeer):
		return "it has peers, which a new group would not get back. Delete it in the dashboard if it is not needed"
	case remote.origin == v1alpha1.GroupFound && g.p.Allowed.CheckOwning(remote.Group) != nil:
		return "namespace " + g.group.Namespace + " did not create it, and may not delete it"
	default:
		return ""
	}
}

// isOthersPeer leaves out the pods of this cluster's routers and proxies, which a new group does get back.
func (g groupPlanner) isOthersPeer(peer account.Peer) bool {
	p := g.p
	return !slices.ContainsFunc(peer.Groups, func(id string) bool {
		group, _ := p.View.Groups().Get(id)
		return p.RouterBehind(group).Cluster == p.Owner.Cluster
	})
}

// isKeptForOthers lets go of an exposed Service's Group that only others use. Nobody declared it, so nobody would look for it to unblock it.
func (g groupPlanner) isKeptForOthers(remote account.Group) bool {
	service := metav1.GetControllerOfNoCopy(g.group)
	if service == nil || !expose.IsFromService(g.group) {
		return false
	}
	own := g.p.View.Resources().Find(account.OwnedBy(g.p.Settings.Owner(v1alpha1.NetworkResourceKind, g.group.Namespace, service.Name)))
	own = slices.DeleteFunc(own, func(resource account.Resource) bool { return !slices.Contains(resource.Groups, remote.ID) })
	return len(groupref.UsersOf(g.p, remote.ID)) > len(own) && !slices.ContainsFunc(g.namesakes, func(other *v1alpha1.Group) bool { return !plan.IsDeleting(other) })
}

// awaitNewOwner keeps this object until those that will inherit the group have seen that it was owned.
func (g groupPlanner) awaitNewOwner(remote heldGroup) error {
	if slices.ContainsFunc(g.namesakes, func(other *v1alpha1.Group) bool { return !plan.IsDeleting(other) && ownsGroup(other, remote.ID) }) {
		return nil
	}
	for _, next := range g.namesakes {
		if plan.IsDeleting(next) || next.Spec.Ownership != v1alpha1.OwnershipAuto || remote.Name != next.Spec.Name ||
			plan.IsTrue(next, v1alpha1.StalledCondition) || plan.ConditionOf(next, v1alpha1.SyncedCondition).Reason == v1alpha1.ReasonSuspended {
			continue
		}
		allowed, err := g.p.PermissionsOf(next.Namespace)
		if err != nil {
			return err
		}
		check := allowed.CheckOwning
		if next.Namespace == g.group.Namespace && remote.origin == v1alpha1.GroupCreated {
			check = allowed.CheckMember
		}
		if check(remote.Group) == nil {
			return problem.Progressing(v1alpha1.ReasonDeleting, "handing group %q over to %s", remote.Name, plan.Describe(next))
		}
	}
	return nil
}
