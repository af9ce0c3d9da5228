package main

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// largePolicyGrants is the size of a large AccessPolicy. A grant is one policy in NetBird.
const largePolicyGrants = 120

// newPolicy returns the ith AccessPolicy of a series. Each rule opens another port of its namespace's Services at smallSize.
func newPolicy(series string, i, grants int) *v1alpha1.AccessPolicy {
	var destinations []v1alpha1.Destination
	for service := i % teamNamespaces; service < smallSize.services; service += teamNamespaces {
		destinations = append(destinations, v1alpha1.Destination{ResourceRef: &v1alpha1.LocalReference{Name: inTeam("web", service).Name}})
	}
	policy := &v1alpha1.AccessPolicy{ObjectMeta: inTeam(series, i)}
	for port := int32(443); grants > 0; port, grants = port+1, grants-len(destinations) {
		policy.Spec.Rules = append(policy.Spec.Rules, v1alpha1.AccessRule{
			From:  []v1alpha1.Source{{GroupReference: v1alpha1.GroupReference{Name: "All"}}},
			To:    slices.Clone(destinations[:min(grants, len(destinations))]),
			Ports: []v1alpha1.Port{{Port: port}},
		})
	}
	return policy
}

// newPolicies spreads the grants over AccessPolicies of one size. The last may be smaller.
func newPolicies(series string, grants, each int) (policies []*v1alpha1.AccessPolicy) {
	for ; grants > 0; grants -= each {
		policies = append(policies, newPolicy(series, len(policies), min(grants, each)))
	}
	return policies
}

func (e *environment) createPolicies(ctx context.Context, policies []*v1alpha1.AccessPolicy) error {
	return inParallel(ctx, len(policies), func(i int) error { return e.cluster.Client.Create(ctx, policies[i]) })
}

// onlyPolicyID reads an AccessPolicy of one grant again, and returns that grant's id in NetBird.
func (e *environment) onlyPolicyID(ctx context.Context, policy *v1alpha1.AccessPolicy) (string, error) {
	if err := e.cluster.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
		return "", err
	}
	if len(policy.Status.PolicyIDs) != 1 {
		return "", fmt.Errorf("AccessPolicy %s has the policies %q, not one", policy.Name, policy.Status.PolicyIDs)
	}
	return policy.Status.PolicyIDs[0], nil
}

// checkNoneStalled keeps grants that the operator refuses from being counted as queued.
func (e *environment) checkNoneStalled(ctx context.Context) error {
	var policies v1alpha1.AccessPolicyList
	if err := e.cluster.Client.List(ctx, &policies); err != nil {
		return err
	}
	for _, policy := range policies.Items {
		if stalled := meta.FindStatusCondition(policy.Status.Conditions, v1alpha1.StalledCondition); stalled != nil {
			return fmt.Errorf("AccessPolicy %s is stalled: %s", policy.Name, stalled.Message)
		}
	}
	return nil
}
