package groupref

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func Claimants(p *plan.Planner, name string) []*v1alpha1.Group {
	return plan.FindOthers[*v1alpha1.Group](p, plan.GroupsByName, name)
}

// Delete deletes a group, unless another live Group claims it.
func Delete(p *plan.Planner, remote account.Group) error {
	for _, claimant := range Claimants(p, remote.Name) {
		if !plan.IsDeleting(claimant) {
			p.Notify("Kept", "Group %q stays in NetBird, because %s claims it", remote.Name, plan.Describe(claimant))
			return nil
		}
	}
	if users := UsersOf(p, remote.ID); len(users) > 0 {
		return plan.BlockedBy(fmt.Sprintf("group %q", remote.Name), users)
	}
	deletion := account.Delete(remote)
	if p.RouterBehind(remote).IsZero() {
		// Someone may have put a peer in it since the last poll.
		if deletion.Confirm = account.Groups; remote.HasPeers {
			deletion.Confirm = account.Peers
		}
	}
	p.Write(deletion)

	// Any write of a group that overlaps a resource's deletion, ours or the dashboard's, leaves that
	// resource's id in it, which would block the group's deletion for ever.
	refusal := p.FailureOf(deletion)
	if id, named := netbird.BlockingResource(refusal.Err); named && p.View.Require(account.Resources, refusal.At) {
		if _, alive := p.View.Resources().Get(id); !alive {
			p.Write(account.Change{Before: remote, After: remote, DropResource: id})
		}
	}
	return nil
}

// UsersOf names what uses a group. Asking the view saves a refused request on every retry, and
// covers zones, which NetBird would leave with a dead id.
func UsersOf(p *plan.Planner, id string) (users []string) {
	using := account.UsingGroup(id)
	note := func(noun, name string) {
		name, _ = account.SplitMarker(name)
		users = append(users, fmt.Sprintf("%s %q", noun, name))
	}
	for _, policy := range p.View.Policies().Find(using) {
		note("policy", policy.Name)
	}
	for _, resource := range p.View.Resources().Find(using) {
		note("resource", resource.Name)
	}
	for _, entry := range p.View.Routers().Find(using) {
		note("router entry", entry.ID)
	}
	for _, key := range p.View.SetupKeys().Find(using) {
		note("setup key", key.Name)
	}
	for _, zone := range p.View.Zones().Find(using) {
		// A zone cannot give up its last group, so ours are disabled instead.
		if zone.Enabled || zone.Marker.Cluster != p.Owner.Cluster {
			note("zone", zone.Domain)
		}
	}
	return users
}
