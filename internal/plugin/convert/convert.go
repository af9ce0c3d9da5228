// Package convert turns the netbird.io/v1 objects of NetBird's own operator into manifests that grant the same.
package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
)

func (c *converter) convert(ifEmpty string) (*draft.Draft, error) {
	if !c.running {
		c.addExposedServices()
		c.addGeneratedPolicies()
	}
	if len(c.groups)+len(c.policies)+len(c.resources)+len(c.routingPeers)+len(c.setupKeys) == 0 {
		return &c.out, errors.New(ifEmpty)
	}
	var mistakes error
	for _, old := range c.groups {
		if old.Spec.Name == "" {
			mistakes = errors.Join(mistakes, c.mistake(old, errors.New("spec.name: it is required")))
		}
		c.ensureGroup(old.Namespace, old.Spec.Name, old)
	}
	for _, old := range c.routingPeers {
		mistakes = errors.Join(mistakes, c.mistake(old, c.convertRoutingPeer(old)))
	}
	c.resources = slices.DeleteFunc(c.resources, c.isAbsent)
	for _, old := range c.resources {
		mistakes = errors.Join(mistakes, c.mistake(old, c.convertResource(old)))
	}
	for _, old := range c.policies {
		mistakes = errors.Join(mistakes, c.mistake(old, c.convertPolicy(old)))
	}
	for _, old := range c.setupKeys {
		mistakes = errors.Join(mistakes, c.mistake(old, c.convertSetupKey(old)))
	}
	return &c.out, mistakes
}

// mistake says where an old object is, unless cause is nil.
func (c *converter) mistake(old fmt.Stringer, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", cmp.Or(c.places[old.String()], "the input"), old, cause)
}

func (c *converter) clusterName() string {
	const oldDefault = "kubernetes"
	if c.ClusterName == "" {
		c.out.Notef("names are made from the old default for the cluster's name, %q. If it had another, give --cluster-name", oldDefault)
	}
	return cmp.Or(c.ClusterName, oldDefault)
}

func (c *converter) clusterDNS() string { return cmp.Or(c.ClusterDNS, "svc.cluster.local") }

// add names an object after wanted, as far as that is free.
func (c *converter) add(object v1alpha1.Object, namespace, wanted string, from fmt.Stringer, adoptIDs ...string) {
	object.SetNamespace(namespace)
	object.SetName(c.out.Name(plan.KindOf(object), namespace, wanted, from.String()))
	draft.Annotate(object, v1alpha1.ConvertedFromAnnotation, from.String())
	c.out.Add(object, adoptIDs...)
}

// ensureGroup declares a group once. As in the old operator, it is made if it is missing.
func (c *converter) ensureGroup(namespace, name string, from fmt.Stringer) {
	if name == netbird.AllGroup || c.groupsMade[name] {
		return
	}
	c.groupsMade[name] = true
	wanted := name
	if old, isGroup := from.(*nbGroup); isGroup {
		wanted = old.Name
	}
	c.add(&v1alpha1.Group{Spec: v1alpha1.GroupSpec{Name: name}}, namespace, wanted, from)
}

// groupBehind returns the name of the group that an NBGroup holds. The old operator goes by the object, whatever it was asked for.
func (c *converter) groupBehind(namespace, objectName string) string {
	if i := slices.IndexFunc(c.groups, func(group *nbGroup) bool { return group.Namespace == namespace && group.Name == objectName }); i >= 0 {
		return c.groups[i].Spec.Name
	}
	return ""
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
