package accesspolicy

import (
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkresource"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// resolveRules notes a problem for each reference that it leaves out.
func (a *policyPlanner) resolveRules() []resolvedRule {
	rules := make([]resolvedRule, len(a.policy.Spec.Rules))
	parent := a.parentAhead()
	for i, spec := range a.policy.Spec.Rules {
		rule := &rules[i]
		rule.spec = spec
		a.resolveSources(rule, parent)
		a.resolveChecks(rule)
		a.resolveGroupDestinations(rule)
		for _, wanted := range spec.To {
			if wanted.ResourceRef != nil {
				a.resolveResource(rule, wanted.ResourceRef.Name)
			}
		}
	}
	return rules
}

// parentAhead returns the NetworkResource whose access this policy is, if that has acted on its
// spec. If it could not update this object, the sources that it has dropped must go all the same.
func (a *policyPlanner) parentAhead() *v1alpha1.NetworkResource {
	owner, parent := metav1.GetControllerOfNoCopy(a.policy), &v1alpha1.NetworkResource{}
	if owner == nil || owner.Kind != v1alpha1.NetworkResourceKind || !a.p.Input.Cluster.Get(a.p.LocalKey(owner.Name), parent) || !plan.HasReported(parent) {
		return nil
	}
	return parent
}

func namesSource(resource *v1alpha1.NetworkResource, source v1alpha1.Source) bool {
	key := sourceKey(source)
	return slices.ContainsFunc(resource.Spec.Access, func(access v1alpha1.Access) bool {
		return slices.ContainsFunc(access.From, func(named v1alpha1.Source) bool { return sourceKey(named) == key })
	})
}

// sourceUse is the permission that a rule's sources take. A bidirectional rule opens them up too.
func sourceUse(bidirectional bool) plan.GroupUse {
	if bidirectional {
		return plan.AsSource | plan.AsMember | plan.AsOpened
	}
	return plan.AsSource
}

func (a *policyPlanner) resolveSources(rule *resolvedRule, parent *v1alpha1.NetworkResource) {
	inUse := a.sourcesInUse(rule.spec)
	for _, source := range rule.spec.From {
		if parent != nil && !namesSource(parent, source) {
			continue
		}
		if source.Person != "" {
			a.resolvePerson(rule, source)
			continue
		}
		switch group, err := groupref.Resolve(a.p, source.GroupReference, sourceUse(rule.spec.Bidirectional), inUse); {
		case err == nil:
			rule.sources, rule.groupBytes = append(rule.sources, group.ID), rule.groupBytes+listedSize(group)
		case source.Optional && problem.Is(err, v1alpha1.ReasonGroupNotFound) && !tenancy.IsAbsent(err):
			a.p.Warn(v1alpha1.ReasonOptionalGroupMissing, "%v; it gets access once it exists", err)
		default:
			a.unresolved = append(a.unresolved, err)
		}
	}
	rule.sources = plan.Sorted(rule.sources)
}

func (a *policyPlanner) resolvePerson(rule *resolvedRule, source v1alpha1.Source) {
	group, err := person.Resolve(a.p, source.Person, sourceUse(rule.spec.Bidirectional))
	if group.ID != "" {
		rule.sources, rule.groupBytes = append(rule.sources, group.ID), rule.groupBytes+listedSize(group)
	}
	if source.Optional && problem.Is(err, v1alpha1.ReasonPersonNotFound) {
		a.p.Warn(v1alpha1.ReasonPersonNotFound, "%v; they get access once they exist", err)
	} else if err != nil {
		a.unresolved = append(a.unresolved, err)
	}
}

func (a *policyPlanner) resolveChecks(rule *resolvedRule) {
	wanted := plan.Each(rule.spec.PostureChecks, func(ref v1alpha1.PostureCheckReference) string { return ref.Name })
	if wanted = plan.Sorted(wanted); len(wanted) > 0 && !a.p.View.IsKnown(account.PostureChecks) {
		rule.unknownChecks = len(wanted)
		return
	}
	for _, name := range wanted {
		switch found := a.p.View.PostureChecks().Find(account.Named(name)); len(found) {
		case 1:
			rule.checks = append(rule.checks, found[0].ID)
			continue
		case 0:
			a.p.RereadForMissing(account.PostureChecks)
			a.unresolved = append(a.unresolved, problem.Waiting(v1alpha1.ReasonPostureCheckNotFound,
				"NetBird has no posture check named %q, so its rule grants nothing", name))
		default:
			if check, kept := groupref.KeepFirstInUse(a.p, "posture checks", name, found, a.checksInUse(rule.spec)); kept {
				rule.checks = append(rule.checks, check.ID)
				continue
			}
			a.unresolved = append(a.unresolved, problem.Stalled(v1alpha1.ReasonAmbiguousName,
				"NetBird has %d posture checks named %q, so its rule grants nothing", len(found), name).WithFix("Rename all but one"))
		}
		rule.lacksCheck = true
	}
	rule.checks = plan.Sorted(rule.checks)
}

func (a *policyPlanner) resolveGroupDestinations(rule *resolvedRule) {
	to := destination{key: "groups", title: "groups"}
	inUse := a.destinationsInUse(rule.spec)
	for _, wanted := range rule.spec.To {
		if wanted.Group == nil {
			continue
		}
		group, err := groupref.Resolve(a.p, *wanted.Group, plan.AsMember|plan.AsOpened, inUse)
		if err == nil {
			to.groups, to.groupBytes = append(to.groups, group.ID), to.groupBytes+listedSize(group)
			continue
		}
		to.pending = to.pending || problem.Is(err, v1alpha1.ReasonGroupNotFound) && !errors.Is(err, groupref.ErrLeaving) && !tenancy.IsAbsent(err)
		a.unresolved = append(a.unresolved, err)
	}
	to.groups, to.pending = plan.Sorted(to.groups), to.pending && len(to.groups) == 0
	if to.pending || len(to.groups) > 0 {
		rule.destinations = append(rule.destinations, to)
	}
}

// resolveResource finds a NetworkResource's parts by their markers, so that a restore in any order keeps the policies' ids.
func (a *policyPlanner) resolveResource(rule *resolvedRule, name string) {
	object := &v1alpha1.NetworkResource{}
	found := a.p.Input.Cluster.Get(a.p.LocalKey(name), object)
	if found && (plan.IsLeaving(object) || networkresource.IsRouterLeaving(a.p, object)) {
		a.unresolved = append(a.unresolved, problem.Waiting(v1alpha1.ReasonResourceNotFound, "%s or its router is being deleted", plan.Describe(object)))
		return
	}
	own, _ := networkresource.RowsOf(a.p, a.p.Settings.Owner(v1alpha1.NetworkResourceKind, a.policy.Namespace, name), object.Status)
	if found && a.policy.Spec.ExpiresAt != nil {
		networkrouter.WarnIfNoAgent(a.p, object.RouterKey(), "this access ends at expiresAt only if the operator is running and can reach NetBird")
	}
	rule.resourcesUnknown = !a.p.View.IsKnown(account.Resources)
	rule.lastResources = append(append(rule.lastResources, object.Status.ResourceID), object.Status.ResourceIDs...)
	if refusal := a.checkRouted(object, own); refusal != nil {
		a.unresolved = append(a.unresolved, refusal)
		return
	}
	for i, part := range networkresource.PartsOfResources(own) {
		rule.destinations = append(rule.destinations, destination{
			key:      "resource " + name + " " + part,
			title:    name + " (" + part + ")",
			resource: &netbird.ResourceReference{ID: own[i].ID, Type: own[i].Type},
			// A policy that is to outlive its object stays as it is while its resource is orphaned first.
			pending: !found && a.policy.Spec.DeletionPolicy != v1alpha1.DeletionPolicyOrphan,
		})
	}
	if len(own) == 0 {
		rule.awaitedResources++
	}
	switch {
	case !found:
		a.unresolved = append(a.unresolved, problem.Waiting(v1alpha1.ReasonResourceNotFound, "NetworkResource %s %w", a.p.LocalKey(name), groupref.ErrNoObject).
			About("NetworkResource "+a.p.LocalKey(name).String()))
	case len(own) == 0:
		a.unresolved = append(a.unresolved, problem.Progressing(v1alpha1.ReasonResourceNotFound, "%s is not in NetBird yet", plan.Describe(object)).About(plan.Describe(object)))
	}
}
