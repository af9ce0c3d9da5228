package controller

import (
	"context"
	"errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// resolveRule notes a problem for each reference that it leaves out. An error means that the answer is unknown.
func (a *policyPass) resolveRule(ctx context.Context, spec v1alpha1.AccessRule) (resolvedRule, error) {
	rule := resolvedRule{spec: spec}
	for _, resolve := range []func(context.Context, *resolvedRule) error{a.resolveSources, a.resolveChecks, a.resolveGroupDestinations, a.resolveResources} {
		if err := resolve(ctx, &rule); err != nil {
			return rule, err
		}
	}
	return rule, nil
}

// note keeps a problem for status, and returns any other error.
func (a *policyPass) note(err error) error {
	if !isProblem(err) {
		return err
	}
	a.problems = append(a.problems, err)
	return nil
}

// sourceUse is the permission that a rule's sources take. A bidirectional rule opens them up too.
func sourceUse(bidirectional bool) groupUse {
	if bidirectional {
		return asSource | asMember
	}
	return asSource
}

func (a *policyPass) resolveSources(ctx context.Context, rule *resolvedRule) error {
	for _, source := range rule.spec.From {
		group, err := a.resolve(ctx, source.GroupReference, sourceUse(rule.spec.Bidirectional))
		switch {
		case err == nil:
			rule.sources = append(rule.sources, group.ID)
		case source.Optional && hasReason(err, v1alpha1.ReasonGroupNotFound):
			a.Warn(v1alpha1.ReasonOptionalGroupMissing, "%v; it gets access once it exists", err)
		case a.note(err) != nil:
			return err
		}
	}
	rule.sources = sorted(rule.sources)
	return nil
}

func (a *policyPass) resolveChecks(ctx context.Context, rule *resolvedRule) error {
	for _, ref := range rule.spec.PostureChecks {
		checks, err := a.netbird.PostureChecks(ctx)
		if err != nil {
			return err
		}
		switch found := checks.Find(account.Named(ref.Name)); len(found) {
		case 1:
			rule.checks = append(rule.checks, found[0].ID)
			continue
		case 0:
			a.missed(account.PostureChecks)
			a.problems = append(a.problems, lifecycle.Waiting(v1alpha1.ReasonPostureCheckNotFound,
				"NetBird has no posture check named %q, so its rule grants nothing", ref.Name))
		default:
			a.problems = append(a.problems, lifecycle.Stalled(v1alpha1.ReasonAmbiguousName,
				"NetBird has %d posture checks named %q, so its rule grants nothing. Rename all but one", len(found), ref.Name))
		}
		rule.lacksCheck = true
	}
	rule.checks = sorted(rule.checks)
	return nil
}

func (a *policyPass) resolveGroupDestinations(ctx context.Context, rule *resolvedRule) error {
	to := destination{key: "groups", title: "groups"}
	for _, wanted := range rule.spec.To {
		if wanted.Group == nil {
			continue
		}
		group, err := a.resolve(ctx, *wanted.Group, asMember)
		if err == nil {
			to.groups = append(to.groups, group.ID)
			continue
		}
		if _, going := errors.AsType[leaving](err); !going && hasReason(err, v1alpha1.ReasonGroupNotFound) {
			to.pending = true
		}
		if err := a.note(err); err != nil {
			return err
		}
	}
	to.groups, to.pending = sorted(to.groups), to.pending && len(to.groups) == 0
	if to.pending || len(to.groups) > 0 {
		rule.destinations = append(rule.destinations, to)
	}
	return nil
}

func (a *policyPass) resolveResources(ctx context.Context, rule *resolvedRule) error {
	for _, wanted := range rule.spec.To {
		if wanted.ResourceRef == nil {
			continue
		}
		destinations, err := a.resolveResource(ctx, wanted.ResourceRef.Name)
		if err := a.note(err); err != nil {
			return err
		}
		rule.destinations = append(rule.destinations, destinations...)
	}
	return nil
}

// resolveResource finds a NetworkResource's parts by their markers, so that a restore in any order keeps the policies' ids.
func (a *policyPass) resolveResource(ctx context.Context, name string) ([]destination, error) {
	object := &v1alpha1.NetworkResource{}
	exists, err := a.get(ctx, a.local(name), object)
	going := isLeaving(object)
	if err == nil && exists && !going {
		going, err = a.routerLeaving(ctx, object)
	}
	if err != nil {
		return nil, err
	}
	if going {
		return nil, lifecycle.Waiting(v1alpha1.ReasonResourceNotFound, "%s or its router is being deleted", describe(object))
	}
	resources, err := a.netbird.Resources(ctx)
	if err != nil {
		return nil, err
	}
	own, _ := resourcesOf(resources, a.account.Owner(v1alpha1.NetworkResourceKind, a.policy.Namespace, name), object.Status)
	var destinations []destination
	for i, part := range partsOfResources(own) {
		resource := own[i]
		destinations = append(destinations, destination{
			key:      "resource " + name + " " + part,
			title:    name + " (" + part + ")",
			resource: &netbird.ResourceReference{ID: resource.ID, Type: resource.Type},
			// A policy that is to outlive its object stays as it is while its resource is orphaned first.
			pending: !exists && a.policy.Spec.DeletionPolicy != v1alpha1.DeletionPolicyOrphan,
		})
	}
	switch {
	case !exists:
		return destinations, lifecycle.Waiting(v1alpha1.ReasonResourceNotFound, "NetworkResource %s does not exist", a.local(name))
	case len(destinations) == 0:
		return nil, lifecycle.Progressing(v1alpha1.ReasonResourceNotFound, "%s is not in NetBird yet", describe(object))
	default:
		return destinations, nil
	}
}
