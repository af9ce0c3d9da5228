package plan

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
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
		g.p.notify("Kept", "Group %q stays in NetBird, because %s", remote.Name, cause)
		return nil
	}
	return g.p.deleteGroup(remote.Group)
}

// whyKept is empty for a group that goes with its object.
func (g groupPlanner) whyKept(remote heldGroup) string {
	switch {
	case g.isKeptForOthers(remote.Group):
		return "something else uses it"
	case !g.p.routerBehind(remote.Group).IsZero():
		return ""
	case bool(remote.HasPeers) && g.p.view.Require(account.Peers, g.p.in.ChangedAt) && slices.ContainsFunc(g.p.view.Peers().Find(account.UsingGroup(remote.ID)), g.p.isOthersPeer):
		return "it has peers, which a new group would not get back. Delete it in the dashboard if it is not needed"
	case remote.origin == v1alpha1.GroupFound && g.p.allowed.checkOwning(remote.Group) != nil:
		return "namespace " + g.group.Namespace + " did not create it, and may not delete it"
	default:
		return ""
	}
}

// isOthersPeer leaves out the pods of this cluster's routers and proxies, which a new group does get back.
func (p *planner) isOthersPeer(peer account.Peer) bool {
	return !slices.ContainsFunc(peer.Groups, func(id string) bool {
		group, _ := p.view.Groups().Get(id)
		return p.routerBehind(group).Cluster == p.owner.Cluster
	})
}

// isKeptForOthers lets go of an exposed Service's Group that only others use. Nobody declared it, so nobody would look for it to unblock it.
func (g groupPlanner) isKeptForOthers(remote account.Group) bool {
	service := metav1.GetControllerOfNoCopy(g.group)
	if service == nil || !IsFromService(g.group) {
		return false
	}
	own := g.p.view.Resources().Find(account.OwnedBy(g.p.settings.owner(v1alpha1.NetworkResourceKind, g.group.Namespace, service.Name)))
	own = slices.DeleteFunc(own, func(resource account.Resource) bool { return !slices.Contains(resource.Groups, remote.ID) })
	return len(g.p.usersOfGroup(remote.ID)) > len(own) && !slices.ContainsFunc(g.namesakes, func(other *v1alpha1.Group) bool { return !IsDeleting(other) })
}

// awaitNewOwner keeps this object until those that will inherit the group have seen that it was owned.
func (g groupPlanner) awaitNewOwner(remote heldGroup) error {
	if slices.ContainsFunc(g.namesakes, func(other *v1alpha1.Group) bool { return !IsDeleting(other) && ownsGroup(other, remote.ID) }) {
		return nil
	}
	for _, next := range g.namesakes {
		if IsDeleting(next) || next.Spec.Ownership != v1alpha1.OwnershipAuto || remote.Name != next.Spec.Name ||
			isTrue(next, v1alpha1.StalledCondition) || conditionOf(next, v1alpha1.SyncedCondition).Reason == v1alpha1.ReasonSuspended {
			continue
		}
		allowed, err := g.p.permissionsOf(next.Namespace)
		if err != nil {
			return err
		}
		check := allowed.checkOwning
		if next.Namespace == g.group.Namespace && remote.origin == v1alpha1.GroupCreated {
			check = allowed.checkMember
		}
		if check(remote.Group) == nil {
			return problem.Progressing(v1alpha1.ReasonDeleting, "handing group %q over to %s", remote.Name, Describe(next))
		}
	}
	return nil
}

// deleteGroup deletes a group, unless another live Group claims it.
func (p *planner) deleteGroup(remote account.Group) error {
	for _, claimant := range p.groupsClaiming(remote.Name) {
		if !IsDeleting(claimant) {
			p.notify("Kept", "Group %q stays in NetBird, because %s claims it", remote.Name, Describe(claimant))
			return nil
		}
	}
	if users := p.usersOfGroup(remote.ID); len(users) > 0 {
		return blockedBy(fmt.Sprintf("group %q", remote.Name), users)
	}
	deletion := account.Delete(remote)
	if p.routerBehind(remote).IsZero() {
		// Someone may have put a peer in it since the last poll.
		if deletion.Confirm = account.Groups; remote.HasPeers {
			deletion.Confirm = account.Peers
		}
	}
	p.write(deletion)

	// Any write of a group that overlaps a resource's deletion, ours or the dashboard's, leaves that
	// resource's id in it, which would block the group's deletion for ever.
	refusal := p.failureOf(deletion)
	if id, named := netbird.BlockingResource(refusal.Err); named && p.view.Require(account.Resources, refusal.At) {
		if _, alive := p.view.Resources().Get(id); !alive {
			p.write(account.Change{Before: remote, After: remote, DropResource: id})
		}
	}
	return nil
}

// usersOfGroup names what uses a group. Asking the view saves a refused request on every retry, and
// covers zones, which NetBird would leave with a dead id.
func (p *planner) usersOfGroup(id string) (users []string) {
	using := account.UsingGroup(id)
	note := func(noun, name string) {
		name, _ = account.SplitMarker(name)
		users = append(users, fmt.Sprintf("%s %q", noun, name))
	}
	for _, policy := range p.view.Policies().Find(using) {
		note("policy", policy.Name)
	}
	for _, resource := range p.view.Resources().Find(using) {
		note("resource", resource.Name)
	}
	for _, entry := range p.view.Routers().Find(using) {
		note("router entry", entry.ID)
	}
	for _, key := range p.view.SetupKeys().Find(using) {
		note("setup key", key.Name)
	}
	for _, zone := range p.view.Zones().Find(using) {
		// A zone cannot give up its last group, so ours are disabled instead.
		if zone.Enabled || zone.Marker.Cluster != p.owner.Cluster {
			note("zone", zone.Domain)
		}
	}
	return users
}
