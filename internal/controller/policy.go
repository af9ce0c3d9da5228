package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (o *operator) policyKind() lifecycle.Kind[*v1alpha1.AccessPolicy] {
	with := func(run func(*policyPass, context.Context) error) lifecycle.Step[*v1alpha1.AccessPolicy] {
		return step(o, func(ctx context.Context, p *pass, policy *v1alpha1.AccessPolicy) error {
			a := &policyPass{groupResolver: &groupResolver{pass: p}, policy: policy}
			if expiry := policy.Spec.ExpiresAt; expiry != nil && !isDeleting(policy) {
				if !p.StartedAt.Before(expiry.Time) {
					return a.expire(account.Revoking(ctx))
				}
				p.RunAgainAt(expiry.Time)
				p.Prioritize()
			}
			return run(a, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.AccessPolicy]{
		Name: v1alpha1.AccessPolicyKind, New: func() *v1alpha1.AccessPolicy { return &v1alpha1.AccessPolicy{} },
		Workers:   4,
		Reconcile: with((*policyPass).reconcile),
		Enforce:   with((*policyPass).enforce),
		Finalize:  with((*policyPass).deleteAll),
	}
}

type policyPass struct {
	*groupResolver
	policy *v1alpha1.AccessPolicy
	// problems are the references that were left out.
	problems []error
}

// ownPolicies returns our policies, those in use first. Its error is a problem if status names another's.
func (a *policyPass) ownPolicies(ctx context.Context) ([]account.Policy, error) {
	policies, err := a.netbird.Policies(ctx)
	if err != nil {
		return nil, err
	}
	own, foreign := ownedRows(policies, a.owner, a.policy.Status.PolicyIDs, func(policy account.Policy) account.Marker { return policy.Marker })
	if foreign.ID != "" {
		return own, ownedByAnother("policy", foreign.ID, foreign.Marker.Owner)
	}
	return own, nil
}

func (a *policyPass) observe(ctx context.Context) ([]account.Policy, error) {
	resolver, err := a.newGroupResolver(ctx)
	if err != nil {
		return nil, err
	}
	a.groupResolver = resolver
	return a.ownPolicies(ctx)
}

func (a *policyPass) reconcile(ctx context.Context) error {
	own, err := a.observe(ctx)
	if err != nil {
		return err
	}
	rules := make([]resolvedRule, len(a.policy.Spec.Rules))
	for i, spec := range a.policy.Spec.Rules {
		if rules[i], err = a.resolveRule(ctx, spec); err != nil {
			return err
		}
	}
	planned := fanOut(a.owner, a.ClusterName+"/"+a.policy.Namespace+"/"+a.policy.Name, rules)
	parts := make([]string, len(planned))
	for i, plan := range planned {
		parts[i] = plan.part
	}
	// The empty likeness is for a policy whose marker was removed in the dashboard.
	paired, leftover := pairUp(parts, own, func(policy account.Policy) string { return policy.Marker.Part }, sameTarget, func(string) string { return "" })

	// Deletes, then updates, then creates: access is taken away before any is given.
	var failures []error
	var kept []account.Policy
	for _, policy := range leftover {
		if err := a.netbird.DeletePolicy(ctx, policy); err != nil {
			failures, kept = append(failures, err), append(kept, policy)
		}
	}
	for _, creating := range []bool{false, true} {
		for i, plan := range planned {
			if (paired[i].ID == "") == creating && (!creating || len(failures) == 0) {
				if paired[i], err = a.write(ctx, paired[i], plan.settings); err != nil {
					failures = append(failures, err)
				}
			}
		}
	}
	a.report(append(kept, paired...))
	return errors.Join(append(a.problems, failures...)...)
}

// write makes one policy equal its plan, and returns it as it is in NetBird afterwards, even on an error.
func (a *policyPass) write(ctx context.Context, existing account.Policy, want netbird.PolicySettings) (account.Policy, error) {
	if existing.ID == "" && !want.Enabled {
		return existing, nil
	}
	if rule := &want.Rules[0]; rule.DestinationResource == nil && len(rule.Destinations) == 0 {
		// The policy is disabled until its groups are back. After an edit, the old ones may not be named any more.
		if existing.Description != want.Description || len(existing.Rules) == 0 || len(existing.Rules[0].Destinations) == 0 {
			return a.delete(ctx, existing)
		}
		rule.Destinations = existing.Rules[0].Destinations
	}
	if samePolicy(existing.PolicySettings, want) {
		return existing, nil
	}
	if existing.Grants() {
		ctx = account.Revoking(ctx)
	}
	return a.saveNoWider(ctx, existing, want)
}

// saveNoWider guards against NetBird dropping a check that has just been deleted. NetBird does not
// delete one that is in use, so new checks are attached while the policy is disabled.
func (a *policyPass) saveNoWider(ctx context.Context, existing account.Policy, want netbird.PolicySettings) (account.Policy, error) {
	var err error
	switch {
	case !want.Enabled, len(want.PostureChecks) == 0:
	case !isSubset(want.PostureChecks, existing.PostureChecks):
		disabled := want
		disabled.Enabled = false
		existing, err = a.saveExactly(ctx, existing, disabled)
	default:
		// Since the last poll, someone may have taken a check off the policy and deleted it.
		want.Enabled, err = a.checksExist(ctx, want.PostureChecks)
	}
	if err != nil {
		return existing, err
	}
	return a.saveExactly(ctx, existing, want)
}

func (a *policyPass) checksExist(ctx context.Context, ids []string) (bool, error) {
	if err := a.netbird.Refresh(ctx, account.PostureChecks, a.StartedAt); err != nil {
		return false, err
	}
	checks, err := a.netbird.PostureChecks(ctx)
	return err == nil && !slices.ContainsFunc(ids, func(id string) bool {
		_, found := checks.Get(id)
		return !found
	}), err
}

// saveExactly fails if NetBird stored something else, and then leaves nothing enabled that lacks a check.
func (a *policyPass) saveExactly(ctx context.Context, existing account.Policy, want netbird.PolicySettings) (account.Policy, error) {
	saved, err := a.netbird.SavePolicy(ctx, existing.ID, want)
	if err != nil {
		return existing, err
	}
	if samePolicy(saved.PolicySettings, want) {
		return saved, nil
	}
	a.netbird.Distrust(account.Groups, account.PostureChecks)
	if saved.Enabled && !sameSet(saved.PostureChecks, want.PostureChecks) {
		want.Enabled = false
		if saved, err = a.saveExactly(account.Revoking(ctx), saved, want); err != nil {
			return saved, err
		}
	}
	return saved, lifecycle.Progressing(v1alpha1.ReasonRetrying, "NetBird dropped a group or a posture check from policy %q", want.Name).Retried()
}

func (a *policyPass) delete(ctx context.Context, policy account.Policy) (account.Policy, error) {
	if err := a.netbird.DeletePolicy(ctx, policy); err != nil {
		return policy, err
	}
	return account.Policy{}, nil
}

func (a *policyPass) report(policies []account.Policy) {
	policies = slices.DeleteFunc(policies, func(policy account.Policy) bool { return policy.ID == "" })
	status := &a.policy.Status
	status.PolicyIDs, status.EnabledPolicies = sorted(idsOf(policies)), 0
	for _, policy := range policies {
		if policy.Grants() {
			status.EnabledPolicies++
		}
	}
}

func (a *policyPass) deleteAll(ctx context.Context) error {
	own, err := a.ownPolicies(ctx)
	if err != nil && !hasReason(err, v1alpha1.ReasonOwnedByAnother) {
		return err
	}
	for _, policy := range own {
		if err := a.netbird.DeletePolicy(ctx, policy); err != nil {
			return err
		}
	}
	return nil
}

// expire deletes the policies. Status says Expired only once a listing made afterwards shows none.
func (a *policyPass) expire(ctx context.Context) error {
	confirmed := conditions.GetReason(a.policy, v1alpha1.ReadyCondition) == v1alpha1.ReasonExpired
	own, err := a.ownPolicies(ctx)
	if confirmed && err != nil {
		return err
	}
	if !confirmed || len(own) > 0 {
		if err = a.deleteAll(ctx); err == nil {
			err = a.netbird.Refresh(ctx, account.Policies, time.Now())
		}
		if err == nil {
			own, err = a.ownPolicies(ctx)
		}
	}
	if err != nil || len(own) > 0 {
		a.Prioritize()
		return errors.Join(lifecycle.Waiting(v1alpha1.ReasonExpiring, "expiresAt has passed, but the policies may still be in NetBird").Retried(), err)
	}
	a.report(nil)
	a.Succeed(v1alpha1.ReasonExpired, "expiresAt has passed, and the policies are gone from NetBird")
	return nil
}

// enforce takes from a suspended object's policies the groups that its namespace may no longer use.
func (a *policyPass) enforce(ctx context.Context) error {
	own, err := a.observe(ctx)
	for i := range own {
		if err == nil && own[i].Grants() {
			own[i], err = a.narrow(ctx, own[i])
		}
	}
	if len(a.problems) > 0 {
		a.report(own)
	}
	return errors.Join(append(a.problems, err)...)
}

func (a *policyPass) narrow(ctx context.Context, policy account.Policy) (account.Policy, error) {
	rule := policy.Rules[0]
	sources, refusedSources, err := a.keepPermitted(ctx, rule.Sources, sourceUse(rule.Bidirectional))
	if err != nil {
		return policy, err
	}
	destinations, refusedDestinations, err := a.keepPermitted(ctx, rule.Destinations, asMember)
	if err != nil || (refusedSources == nil && refusedDestinations == nil) {
		return policy, err
	}
	a.problems = append(a.problems, refusedSources, refusedDestinations)
	if rule.DestinationResource == nil && len(destinations) == 0 {
		return a.delete(ctx, policy)
	}
	want := policy.PolicySettings
	rule.Sources, rule.Destinations = sources, destinations
	want.Rules, want.Enabled = []netbird.Rule{rule}, len(sources) > 0
	return a.saveNoWider(account.Revoking(ctx), policy, want)
}
