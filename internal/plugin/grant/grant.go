// Package grant works out who may reach a NetworkResource, from the AccessPolicies and their status.
package grant

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
)

// Grant is what one rule gives on one resource.
type Grant struct {
	// Policy names the rule's policy for people.
	Policy        string
	From          []Group
	Ports         Ports
	PostureChecks []string
	// Until is zero for access that does not expire.
	Until   time.Time
	InForce Certainty
	// Caveat says why InForce is not Yes.
	Caveat string
}

func (g Grant) String() string {
	text := Names(g.From) + " on " + g.Ports.String()
	if len(g.PostureChecks) > 0 {
		text += ", if the peer passes " + strings.Join(g.PostureChecks, " and ")
	}
	if !g.Until.IsZero() {
		text += ", until " + g.Until.UTC().Format(time.RFC3339)
	}
	return text + " (" + g.Policy + ")"
}

func (g Grant) atMost(limit Certainty, caveat string) Grant {
	if limit < g.InForce {
		g.InForce, g.Caveat = limit, caveat
	}
	return g
}

type rule struct {
	policy *v1alpha1.AccessPolicy
	*v1alpha1.AccessRule
}

// Index finds the rules that reach a resource.
type Index struct {
	Directory
	now        time.Time
	byResource map[types.NamespacedName][]rule
	toGroups   []rule
}

// NewIndex judges expiry by now.
func NewIndex(policies []*v1alpha1.AccessPolicy, groups []*v1alpha1.Group, now time.Time) Index {
	index := Index{Directory: NewDirectory(groups), now: now, byResource: map[types.NamespacedName][]rule{}}
	for _, policy := range policies {
		for i := range policy.Spec.Rules {
			next := rule{policy, &policy.Spec.Rules[i]}
			for _, to := range next.To {
				if to.ResourceRef != nil {
					key := types.NamespacedName{Namespace: policy.Namespace, Name: to.ResourceRef.Name}
					index.byResource[key] = append(index.byResource[key], next)
				}
			}
			if slices.ContainsFunc(next.To, func(to v1alpha1.Destination) bool { return to.Group != nil }) {
				index.toGroups = append(index.toGroups, next)
			}
		}
	}
	return index
}

// On returns the grants of the rules that name the resource or one of its groups.
func (x Index) On(resource *v1alpha1.NetworkResource) (grants []Grant) {
	direct := slices.Compact(slices.Clone(x.byResource[types.NamespacedName{Namespace: resource.Namespace, Name: resource.Name}]))
	for _, rule := range direct {
		grants = append(grants, x.grantsOf(rule)...)
	}
	for _, rule := range x.toGroups {
		if holds := x.groupsHold(rule, resource); holds != No && !slices.Contains(direct, rule) {
			for _, grant := range x.grantsOf(rule) {
				grants = append(grants, grant.atMost(holds, "Kubernetes does not show whether the resource is in a group that it opens up"))
			}
		}
	}
	return grants
}

// groupsHold goes by the ids in status where it can: a forbidden or missing group is in the spec alone.
func (x Index) groupsHold(rule rule, resource *v1alpha1.NetworkResource) (holds Certainty) {
	for _, to := range rule.To {
		if to.Group == nil {
			continue
		}
		destination := x.Resolve(rule.policy.Namespace, *to.Group)[0]
		if destination.ID != "" {
			holds = max(holds, certainly(slices.Contains(resource.Status.GroupIDs, destination.ID)))
			continue
		}
		for _, joined := range x.Resolve(resource.Namespace, resource.Spec.Groups...) {
			holds = max(holds, min(destination.Is(joined), max(Maybe, certainly(health.Ready(resource)))))
		}
	}
	return holds
}

func (x Index) grantsOf(rule rule) (grants []Grant) {
	policy := rule.policy
	sure := Grant{Policy: v1alpha1.AccessPolicyKind + " " + policy.Namespace + "/" + policy.Name, Ports: rule.Ports}
	if policy.Spec.ExpiresAt != nil {
		sure.Until = policy.Spec.ExpiresAt.Time
	}
	sure.InForce, sure.Caveat = x.inForce(policy)
	for _, check := range rule.PostureChecks {
		sure.PostureChecks = append(sure.PostureChecks, check.Name)
	}
	// The warning does not say which of the optional groups are missing, except in prose.
	warning := health.Warning(policy)
	unsure := sure.atMost(Maybe, warning)
	for _, source := range rule.From {
		into := &sure
		if source.Optional && warning != "" {
			into = &unsure
		}
		into.From = append(into.From, x.Resolve(policy.Namespace, source.GroupReference)...)
	}
	return slices.DeleteFunc([]Grant{sure, unsure}, func(grant Grant) bool { return len(grant.From) == 0 })
}

func (x Index) inForce(policy *v1alpha1.AccessPolicy) (Certainty, string) {
	switch expiry, doubt := policy.Spec.ExpiresAt, health.Doubt(policy); {
	case expiry != nil && !x.now.Before(expiry.Time):
		return No, "it has expired; move spec.expiresAt to grant it again"
	case policy.DeletionTimestamp != nil:
		return No, "it is being deleted"
	case doubt != "":
		return Maybe, doubt
	case policy.Status.EnabledPolicies == 0:
		return No, cmp.Or(health.Failure(policy), health.Warning(policy), "none of its policies is enabled in NetBird")
	case !health.Ready(policy):
		return Maybe, "only a part of it is in force (" + health.Failure(policy) + ")"
	default:
		return Yes, ""
	}
}
