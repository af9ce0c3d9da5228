package group

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind has one worker, so that two objects never decide about one name at once.
var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.Group]{
	Observe: observeGroup,
	HasIDs:  func(group *v1alpha1.Group) bool { return group.Status.GroupID != "" },
	Uses: func(u *plan.Usage, group *v1alpha1.Group) {
		if group.Spec.Ownership == v1alpha1.OwnershipOwn || group.Spec.Ownership != v1alpha1.OwnershipBorrow && group.Status.Ownership != v1alpha1.Borrowed {
			u.Groups = append(u.Groups, group.Spec.Name)
		}
	},
})

func observeGroup(o *plan.Observer, group *v1alpha1.Group) plan.Steps {
	kept, intent := isKeptByParent(o, group), &groupIntent{group: group}
	return plan.Steps{Plan: func(p *plan.Planner) { planGroup(p, group, kept) }, BeforeWrite: intent.beforeWrite, AfterWrite: intent.afterWrite}
}

func isKeptByParent(o *plan.Observer, group *v1alpha1.Group) bool {
	owner := metav1.GetControllerOfNoCopy(group)
	if !plan.IsDeleting(group) || owner == nil || owner.Kind != v1alpha1.NetworkRouterKind && owner.Kind != v1alpha1.ClusterProxyKind {
		return false
	}
	parent := plan.BlankOf(o.Kinds.Named(owner.Kind).Blank)
	return o.GetLive(owner.Name, parent) && !plan.IsDeleting(parent)
}

// groupIntent saves a group's name before it is created. A group has no room for a marker, so only that says after a crash that it is ours.
type groupIntent struct {
	group   *v1alpha1.Group
	earlier string
}

func (i *groupIntent) beforeWrite(change account.Change, _ []account.Change) plan.Effects {
	if change.Before != nil {
		return plan.Effects{}
	}
	i.earlier, i.group.Status.Creating = i.group.Status.Creating, i.group.Spec.Name
	return plan.Effects{SaveStatus: true}
}

func (i *groupIntent) afterWrite(change account.Change, outcome account.Outcome, err error) (effects plan.Effects) {
	switch status, class := &i.group.Status, netbird.ClassOf(err); {
	case change.Before != nil:
		if err == nil && change.After != nil {
			// The write may have undone a resource's joining or leaving at that very moment.
			effects.Rereads = []account.Collection{account.Resources}
		}
	case err == nil:
		status.GroupID, status.Ownership, status.Origin = outcome.Row.Identity(), v1alpha1.Owned, v1alpha1.GroupCreated
	case class == netbird.Unavailable, class == netbird.Unclassified:
		// It may have been created all the same.
	case class == netbird.Conflict:
		status.Creating = ""
	default:
		status.Creating = i.earlier
	}
	return effects
}
