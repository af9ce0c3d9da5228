package scope

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Kinds are the kinds that the operator serves, some of them only while they have their CRD: see Serves.
var Kinds = []string{
	v1alpha1.AccessPolicyKind, v1alpha1.ClusterProxyKind, v1alpha1.DNSZoneKind, v1alpha1.GroupKind, v1alpha1.NetworkEgressKind,
	v1alpha1.NetworkResourceKind, v1alpha1.NetworkRouterKind, v1alpha1.PublishedRouteKind, v1alpha1.SetupKeyKind, v1alpha1.SidecarProfileKind,
}

// IndexTopic changes with the objects that an index has under a value.
func IndexTopic(index *plan.Index, value string) wake.Topic {
	return wake.Topic{Source: "index", Field: index.Name, Key: value}
}

// Find returns the cached objects that an index has under a value. They must not be modified.
func (s *Scope) Find(ctx context.Context, index *plan.Index, value string) ([]plan.Object, error) {
	s.pass.Watcher.Watch(IndexTopic(index, value))
	return s.operator.Lookup(ctx, index, value)
}

// Lookup is Find without a watch.
func (o *Operator) Lookup(ctx context.Context, index *plan.Index, value string) ([]plan.Object, error) {
	kind, err := o.Client.GroupVersionKindFor(index.Blank)
	if err != nil {
		return nil, err
	}
	return o.Cached(ctx, kind, client.MatchingFields{index.Name: value})
}

// Cached lists the objects of a kind without copying what they point to. They must not be modified.
func (o *Operator) Cached(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) ([]plan.Object, error) {
	blank, err := o.Client.Scheme().New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return nil, err
	}
	list := blank.(client.ObjectList)
	if err := o.Client.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, fmt.Errorf("listing the cached %s objects: %w", kind.Kind, err)
	}
	var objects []plan.Object
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(plan.Object))
		return nil
	})
	return objects, err
}

// cachedCluster is plan.Cluster over the cache. A plan that was made with an error is thrown away.
type cachedCluster struct {
	ctx   context.Context
	scope *Scope
	err   error
}

func (c *cachedCluster) Get(key types.NamespacedName, into plan.Object) bool {
	found, err := c.scope.get(c.ctx, key, into)
	c.err = cmp.Or(c.err, err)
	return found
}

func (c *cachedCluster) Find(index *plan.Index, value string) []plan.Object {
	objects, err := c.scope.Find(c.ctx, index, value)
	c.err = cmp.Or(c.err, err)
	return objects
}

func (c *cachedCluster) Declares(owner account.Owner) bool {
	if !slices.Contains(Kinds, owner.Kind) {
		return false
	}
	operator, kind := c.scope.operator, v1alpha1.GroupVersion.WithKind(owner.Kind)
	if !operator.Serves(c.ctx, owner.Kind, owner.Namespace) {
		return true
	}
	// Only a shortened name cannot be looked up.
	if !strings.Contains(owner.Name, "~") {
		blank, _ := operator.Client.Scheme().New(kind)
		return c.Get(client.ObjectKey{Namespace: owner.Namespace, Name: owner.Name}, blank.(plan.Object))
	}
	objects, err := operator.Cached(c.ctx, kind, client.InNamespace(owner.Namespace))
	c.err = cmp.Or(c.err, err)
	return slices.ContainsFunc(objects, func(object plan.Object) bool { return operator.Settings.OwnerOf(object) == owner })
}
