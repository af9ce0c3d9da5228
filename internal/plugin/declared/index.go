// Package declared reads AccessPolicies and their status as grants for package access to judge, when NetBird has not been read.
package declared

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
)

type rule struct {
	policy *v1alpha1.AccessPolicy
	spec   *v1alpha1.AccessRule
}

type Index struct {
	directory  Directory
	now        time.Time
	byResource map[types.NamespacedName][]rule
	toGroups   []rule
}

func NewIndex(policies []*v1alpha1.AccessPolicy, directory Directory, now time.Time) Index {
	index := Index{directory: directory, now: now, byResource: map[types.NamespacedName][]rule{}}
	for _, policy := range policies {
		for i := range policy.Spec.Rules {
			next := rule{policy, &policy.Spec.Rules[i]}
			for _, to := range next.spec.To {
				if to.ResourceRef != nil {
					key := types.NamespacedName{Namespace: policy.Namespace, Name: to.ResourceRef.Name}
					index.byResource[key] = append(index.byResource[key], next)
				}
			}
			if slices.ContainsFunc(next.spec.To, func(to v1alpha1.Destination) bool { return to.Group != nil }) {
				index.toGroups = append(index.toGroups, next)
			}
		}
	}
	return index
}

// On returns the grants of the rules that name the resource or one of its groups.
func (x Index) On(resource *v1alpha1.NetworkResource) (grants []access.Grant) {
	direct := slices.Compact(slices.Clone(x.byResource[types.NamespacedName{Namespace: resource.Namespace, Name: resource.Name}]))
	for _, rule := range direct {
		grants = append(grants, x.grantsOf(rule)...)
	}
	membership := access.Membership{
		IDs: resource.Status.GroupIDs, Requested: x.directory.Resolve(resource.Namespace, resource.Spec.Groups...), Applied: health.Ready(resource),
	}
	for _, rule := range x.toGroups {
		if holds := membership.InAny(x.destinationGroups(rule)); holds != access.No && !slices.Contains(direct, rule) {
			for _, grant := range x.grantsOf(rule) {
				grants = append(grants, grant.AtMost(holds, "Kubernetes does not show whether the resource is in a group that it opens up"))
			}
		}
	}
	return grants
}

func (x Index) destinationGroups(rule rule) (groups []access.Group) {
	for _, to := range rule.spec.To {
		if to.Group != nil {
			groups = append(groups, x.directory.Resolve(rule.policy.Namespace, *to.Group)...)
		}
	}
	return groups
}

func (x Index) grantsOf(rule rule) (grants []access.Grant) {
	policy := rule.policy
	sure := access.Grant{Policy: v1alpha1.AccessPolicyKind + " " + policy.Namespace + "/" + policy.Name, Ports: rule.spec.Ports}
	if policy.Spec.ExpiresAt != nil {
		sure.Until = policy.Spec.ExpiresAt.Time
	}
	sure.InForce, sure.Caveat = x.inForce(policy)
	for _, check := range rule.spec.PostureChecks {
		sure.PostureChecks = append(sure.PostureChecks, check.Name)
	}
	// The warning does not say which of the optional groups are missing, except in prose.
	warning := health.Warning(policy)
	unsure := sure.AtMost(access.Maybe, warning)
	for _, source := range rule.spec.From {
		into := &sure
		if source.Optional && warning != "" {
			into = &unsure
		}
		if source.Person != "" {
			source.Name = person.Title(source.Person)
		}
		into.From = append(into.From, x.directory.Resolve(policy.Namespace, source.GroupReference)...)
	}
	return slices.DeleteFunc([]access.Grant{sure, unsure}, func(grant access.Grant) bool { return len(grant.From) == 0 })
}

func (x Index) inForce(policy *v1alpha1.AccessPolicy) (access.Certainty, string) {
	switch expiry, staleness := policy.Spec.ExpiresAt, health.Staleness(policy); {
	case health.IsOverdue(policy, x.now):
		return access.Maybe, health.Overdue
	case expiry != nil && !x.now.Before(expiry.Time):
		return access.No, "it has expired; move spec.expiresAt to grant it again"
	case policy.DeletionTimestamp != nil:
		return access.No, "it is being deleted"
	case staleness != "":
		return access.Maybe, staleness
	case policy.Status.EnabledPolicies == 0:
		return access.No, cmp.Or(health.Failure(policy), health.Warning(policy), "none of its policies is enabled in NetBird")
	case !health.Ready(policy):
		return access.Maybe, "only a part of it is in force (" + health.Failure(policy) + ")"
	default:
		return access.Yes, ""
	}
}
