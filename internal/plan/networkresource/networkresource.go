// Package networkresource plans a NetworkResource.
package networkresource

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// planResource takes the AccessPolicy with the child's name, or a blank one.
func planResource(p *plan.Planner, resource *v1alpha1.NetworkResource, policy *v1alpha1.AccessPolicy, unlisted hostname.Unlisted) {
	r := &resourcePlanner{p: p, resource: resource, policy: policy, unlisted: unlisted}
	r.own, r.foreign = RowsOf(p, p.Owner, resource.Status)
	p.InUse = func() (recorded, written []string) { return resource.Status.GroupIDs, r.groupsInNetBird() }
	switch {
	case plan.IsDeleting(resource):
		r.finalize()
	case p.Input.Suspended:
		r.enforce()
	default:
		r.reconcile()
	}
}

type resourcePlanner struct {
	p        *plan.Planner
	resource *v1alpha1.NetworkResource
	policy   *v1alpha1.AccessPolicy
	// own are our resources in NetBird, those in use first. Foreign is a problem if status names another's.
	own     []account.Resource
	foreign error

	unlisted hostname.Unlisted
	hosts    hosts
}

// RowsOf returns a NetworkResource's resources in NetBird, and a problem if its status names another's.
func RowsOf(p *plan.Planner, owner account.Owner, status v1alpha1.NetworkResourceStatus) (own []account.Resource, foreign error) {
	return adoption.OwnedRows("resource", p.View.Resources(), owner, append([]string{status.ResourceID}, status.ResourceIDs...))
}

func (r *resourcePlanner) reconcile() {
	found, refusal := r.resolveTarget(r.resource)
	if found.service != nil {
		r.recordTargetPorts(found.service)
		r.warnOfClosedPorts(found.service)
		if expose.HasNodePorts(found.service) {
			r.p.Result.Warnings = append(r.p.Result.Warnings, expose.NodePortsWarning())
		}
	}
	if r.foreign == nil && r.adopt(found, refusal) {
		return
	}
	access := r.wantedAccess(found.service)
	if r.foreign != nil || !r.p.View.IsKnown(account.Resources) {
		r.p.Report(refusal)
		r.p.ReportIfViewCurrent(r.foreign)
		if r.foreign == nil {
			r.planHosts(found, false)
			r.deleteLostHostRecords()
		}
		// The child is kept up to date all the same, unless the addresses are about to change too.
		if r.keepsAddresses(found) {
			r.p.Report(r.applyAccess(access))
		}
		return
	}
	if r.leaveWithRouter(r.resource) {
		r.p.Report(r.applyAccess(access))
		return
	}
	found, refusal = r.stayOrMove(found, refusal)
	groups, unresolved := r.resolveGroups()
	if refusal == nil {
		found, refusal = r.virtualize(found)
	} else {
		found = r.atHeldAddresses(found)
	}
	r.planHosts(found, refusal == nil)
	if refusal != nil {
		r.p.Report(refusal)
		r.withdrawOrLeave(found, refusal, groups)
		r.p.Report(r.applyAccess(access))
		if !r.isRouted() {
			r.p.Report(r.applyLoadBalancerService(target{}, false))
		}
		return
	}
	r.route(found, access, groups, unresolved)
	r.warnOfAccount(found)
	r.warnOfAgent(found)
}

// planHosts leaves the records of Shared to publish.
func (r *resourcePlanner) planHosts(found target, routable bool) {
	router := cmp.Or(found.router, r.currentRouter(), &v1alpha1.NetworkRouter{})
	r.findHosts(hostname.Select(r.p, r.resource, r.unlisted), router, r.wantsPerHost())
	r.p.Report(r.hosts.Problems)
	if r.planServices(found, routable); r.hosts.perHost {
		r.recordHosts()
	}
}

// keepsAddresses goes by status.
func (r *resourcePlanner) keepsAddresses(found target) bool {
	status := r.resource.Status
	if len(status.VirtualAddresses) > 0 && found.service != nil {
		return found.service.Name == status.ServiceName
	}
	return netbird.IDs(status.Addresses).Equal(found.texts())
}

func (r *resourcePlanner) resolveGroups() (ids []string, unresolved error) {
	r.p.DependOnGroups()
	ids, unresolved = groupref.ResolveAll(r.p, r.resource.Spec.Groups, plan.AsMember)
	return groupref.KeepUnlisted(r.p, ids, r.groupsInNetBird(), unresolved), unresolved
}

func (r *resourcePlanner) groupsInNetBird() (ids []string) {
	for _, own := range r.own {
		ids = append(ids, own.Groups...)
	}
	return ids
}

// route publishes the target with its access. When both change, neither may the new access reach
// the old address, nor the old access the new one.
func (r *resourcePlanner) route(found target, access wantedAccess, groups []string, unresolved error) {
	if len(r.own) == 0 && access.policy != nil && !plan.Exists(r.policy) {
		// The policy comes second: before the resource exists, it could only say that it waits.
		r.publish(found, groups)
		r.p.ReportIfViewCurrent(unresolved)
		r.p.Report(errors.Join(plan.ChildProblem(r.policy, *access.policy.Name, false), access.portsErr))
		return
	}
	retargets := r.retargets(found)
	if retargets && access.changes {
		if r.withdraw(groups); !r.isRouted() {
			r.p.Report(r.applyAccess(access))
		}
		return
	}
	accessErr := r.applyAccess(access)
	switch {
	case !retargets, r.isAccessSettled(access, accessErr):
		r.publish(found, groups)
		r.p.ReportIfViewCurrent(unresolved)
	case problem.Is(accessErr, v1alpha1.ReasonWaitingForChild), problem.Is(accessErr, v1alpha1.ReasonDeleting):
		if r.isChildStuck() {
			r.withdraw(groups)
		}
	default:
		r.withdraw(groups)
	}
	r.p.Report(accessErr)
}

// retargets says whether publishing would enable an existing resource or change its address.
func (r *resourcePlanner) retargets(found target) bool {
	return slices.ContainsFunc(r.own, func(own account.Resource) bool {
		return !own.Enabled || !slices.Contains(found.stored(), own.Address)
	})
}

func (r *resourcePlanner) isRouted() bool {
	return slices.ContainsFunc(r.own, func(own account.Resource) bool { return own.Enabled })
}

// saveResources plans one resource for each address. Mark adds to its marker, and is given the resource as it is. Done says that they are all as they should be.
func (r *resourcePlanner) saveResources(found target, groups []string, mark func(*account.Marker, address.Address, account.Resource)) (saved []account.Resource, done bool) {
	parts, name := partsOf(found.addresses), r.permittedName(r.resource.Spec.Name)
	partOf := func(own account.Resource) string { return own.Marker.Part }
	if r.p.MayOnlyRevoke() {
		// No address can be moved to another part now, so each stays with the resource that routes it.
		partOf = func(own account.Resource) string {
			if i := slices.Index(found.stored(), own.Address); i >= 0 {
				return parts[i]
			}
			return ""
		}
	}
	saved, leftover := adoption.PairUp(parts, r.own, partOf, func(string) string { return "" })
	if r.deleteLeftovers(leftover) {
		return nil, false
	}
	// Updates go first, since one may free the name that a create needs.
	done = true
	for _, creating := range []bool{false, true} {
		for i, part := range parts {
			if (saved[i].ID == "") != creating {
				continue
			}
			marker := account.Marker{Owner: r.p.Owner, Part: part, Virtual: found.virtualOf(part)}
			if mark(&marker, found.addresses[i], saved[i]); marker.Virtual.IsValid() {
				marker.Service = found.service.Name
			}
			settings := netbird.ResourceSettings{
				Name:        nameOfPart(name, part, parts),
				Description: marker.String(),
				Address:     found.addresses[i].Stored(),
				Enabled:     true,
				Groups:      groups,
			}
			if taken := r.checkNameFree(settings.Name, saved[i].ID); taken != nil {
				if r.p.ReportIfViewCurrent(taken); creating {
					return nil, false
				}
				settings.Name = saved[i].Name
			}
			done = r.saveResource(saved[i], found.network.ID, settings) && done
		}
		if !done {
			break
		}
	}
	return saved, done
}

// permittedName returns the default name in place of none, and of one that the namespace may not have.
func (r *resourcePlanner) permittedName(name string) string {
	if refusal := expose.CheckResourceName(r.p.Allowed, name); refusal != nil {
		r.p.Report(refusal)
		name = ""
	}
	return cmp.Or(name, r.p.Settings.ClusterName+"/"+r.resource.Namespace+"/"+r.resource.Name)
}

// nameOfPart gives the plain name to one part, whatever the order of the Service's families.
func nameOfPart(name, part string, parts []string) string {
	if part == slices.Min(parts) {
		return name
	}
	return name + " (" + part + ")"
}

func (r *resourcePlanner) checkNameFree(name, ownID string) error {
	for _, other := range r.p.View.Resources().Find(account.Named(name)) {
		if other.ID == ownID {
			continue
		}
		whose := "someone else's"
		if !other.Marker.IsZero() {
			whose = "that of " + other.Marker.Owner.String()
		}
		return problem.Stalled(v1alpha1.ReasonNameConflict, "NetBird already has a resource named %q (%s), which is %s", name, other.ID, whose).
			WithFix("Names are unique in the account: set another spec.name, or remove that resource")
	}
	return nil
}

// saveResource plans a write unless the resource is in step. An empty networkID leaves it in the network that it is in.
func (r *resourcePlanner) saveResource(existing account.Resource, networkID string, settings netbird.ResourceSettings) (inStep bool) {
	change := account.Save(existing, existing.With(settings)).In(networkID)
	if existing.ID != "" {
		if change.NetworkID = r.networkOf(existing); change.NetworkID == "" {
			return false
		}
		if networkID != change.NetworkID {
			change.MoveTo = networkID
		}
		if change.MoveTo == "" && existing.Equal(settings) {
			return true
		}
	}
	r.p.Write(change)
	return false
}

// networkOf returns the id of the network that holds a resource, or none if that cannot be told.
func (r *resourcePlanner) networkOf(resource account.Resource) string {
	if id := r.p.NetworkHolding(account.Resources, resource.ID); id != "" || r.p.View.IsCurrent(account.Networks) {
		return id
	}
	return r.resource.Status.NetworkID
}
