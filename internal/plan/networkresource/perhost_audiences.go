package networkresource

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// audiences has the groups of the hosts under PerHost. Each reference is resolved once, however many hosts have it.
type audiences struct {
	r *resourcePlanner
	// fallback are those of spec.access, for the hosts that name none.
	fallback []v1alpha1.GroupReference
	resolved map[groupKey]resolvedGroup
	// remarks are for hosts that are served, but not to all whom their routes name.
	remarks map[string]*problem.Problem
}

type groupKey struct{ name, id, localRef string }

func keyOfGroup(ref v1alpha1.GroupReference) groupKey {
	return groupKey{ref.Name, ref.ID, ptr.Deref(ref.LocalRef, v1alpha1.LocalReference{}).Name}
}

type resolvedGroup struct {
	account.Group
	err error
}

func named(names []string) []v1alpha1.GroupReference {
	return plan.Each(names, func(name string) v1alpha1.GroupReference { return v1alpha1.GroupReference{Name: name} })
}

func (r *resourcePlanner) resolveAudiences(hosts []hostname.Host, services []account.ProxyService) audiences {
	a := audiences{r: r, resolved: map[groupKey]resolvedGroup{}, remarks: map[string]*problem.Problem{}}
	if !r.hosts.perHost {
		return a
	}
	if r.p.DependOnGroups(); !r.p.Input.Suspended {
		a.fallback = r.fallbackGroups()
	}
	var names []string
	for _, host := range hosts {
		groups, _, _ := host.Audience()
		names = append(names, groups...)
	}
	refs := append(named(plan.Sorted(names)), a.fallback...)
	r.p.Remembered = &r.resource.Status.HostnameGroups
	r.p.InUse = func() (_, written []string) {
		for _, service := range services {
			written = append(written, service.Groups()...)
		}
		return nil, plan.Sorted(written)
	}
	inUse := groupref.InUse(r.p, refs)
	for _, ref := range refs {
		group, err := groupref.Resolve(r.p, ref, plan.AsSource, inUse)
		a.resolved[keyOfGroup(ref)] = resolvedGroup{group, err}
	}
	for _, ref := range a.fallback {
		r.p.ReportIfViewCurrent(a.resolved[keyOfGroup(ref)].err)
	}
	if !r.p.Input.Suspended {
		// It records their names. The problems are those above.
		_, _ = groupref.ResolveAll(r.p, refs, plan.AsSource)
	}
	return a
}

// fallbackGroups leaves out what the reverse proxy cannot check, rather than let those in unchecked.
func (r *resourcePlanner) fallbackGroups() (refs []v1alpha1.GroupReference) {
	for i, entry := range r.resource.Spec.Access {
		if len(entry.PostureChecks) > 0 {
			r.p.Report(problem.Invalid(fmt.Sprintf("spec.access[%d].postureChecks", i), "NetBird's reverse proxy makes no posture check, so under PerHost this entry gives nothing"))
			continue
		}
		for j, source := range entry.From {
			if source.Person == "" {
				refs = append(refs, source.GroupReference)
			} else {
				r.p.Report(problem.Invalid(fmt.Sprintf("spec.access[%d].from[%d]", i, j), "NetBird's reverse proxy takes only groups, so under PerHost a person gets nothing"))
			}
		}
	}
	return refs
}

// of returns the ids of a host's groups, or why it has none. They obey the limits of its route's namespace too.
func (a audiences) of(host hostname.Host, existing account.ProxyService) (ids []string, refusal *problem.Problem) {
	p := a.r.p
	names, hasOwn, differ := host.Audience()
	refs := a.fallback
	if hasOwn {
		refs = named(names)
	}
	var leftOut error
	allowed, _ := a.r.permissionsOf(host.Holders[0].Namespace)
	if !hasOwn && p.Input.Suspended {
		ids, leftOut = a.stillPermitted(allowed, existing.Groups())
	}
	for _, ref := range refs {
		group := a.resolved[keyOfGroup(ref)]
		switch {
		case hasOwn && person.SourceNamed(ref.Name).Person != "":
			group.err = problem.Stalled(v1alpha1.ReasonInvalidSpec, "NetBird's reverse proxy takes only groups, so %s gets nothing", ref.Name)
		case ref.Name != "":
			// Before its existence, which the tenant is not to learn.
			group.err = cmp.Or(allowed.Check(account.GroupNamed(ref.Name), plan.AsSource), group.err)
		case group.err == nil:
			group.err = allowed.Check(group.Group, plan.AsSource)
		}
		if leftOut = errors.Join(leftOut, group.err); group.err == nil {
			ids = append(ids, group.ID)
		}
	}
	ids = groupref.KeepUnlisted(p, plan.Sorted(ids), existing.Groups(), leftOut)
	return ids, a.explain(host, len(ids) > 0, leftOut, differ)
}

func (a audiences) stillPermitted(ofRoute plan.Permissions, inForce []string) (ids []string, refusals error) {
	ids, refusals = groupref.KeepPermitted(a.r.p, inForce, plan.AsSource)
	return slices.DeleteFunc(ids, func(id string) bool {
		group, found := a.r.p.View.Groups().Get(id)
		return found && ofRoute.Check(group, plan.AsSource) != nil
	}), refusals
}

func (a audiences) explain(host hostname.Host, served bool, leftOut error, differ bool) (refusal *problem.Problem) {
	_, hasOwn, _ := host.Audience()
	var cause *problem.Problem
	switch {
	case leftOut != nil:
		cause = problem.List(leftOut, problem.Unexplained)[0]
	case differ:
		cause = problem.Stalled(v1alpha1.ReasonAudiencesDiffer, "its routes name different groups in %s, and NetBird cannot tell their paths apart, so only those that all name get in", v1alpha1.AccessFromAnnotation).
			WithFix("Name the same groups, or use another hostname")
	case served:
		return nil
	case hasOwn:
		cause = problem.Stalled("", "%s is empty or misspelt", v1alpha1.AccessFromAnnotation).WithFix("List the groups that may reach it")
	default:
		cause = problem.Stalled("", "neither its route nor %s names a group", plan.Describe(a.r.resource)).WithFix("Add the annotation %s", v1alpha1.AccessFromAnnotation)
	}
	if !served {
		return problem.Stalled(v1alpha1.ReasonNoAudience, "%s is served to nobody: %s", host.Name, cause.Message)
	}
	if cause.Reason == v1alpha1.ReasonNotPermitted {
		// In status, that reason says that the route does not hold the hostname.
		cause = problem.Stalled(v1alpha1.ReasonGroupLeftOut, "%s", cause.Message)
	}
	a.remarks[host.Name] = problem.Stalled(cause.Reason, "%s is not served to every group: %s", host.Name, cause.Message)
	return nil
}

func (a audiences) remark(host hostname.Host) *problem.Problem { return a.remarks[host.Name] }
