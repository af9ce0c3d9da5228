package controller

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/metrics"
)

var servedKinds = []string{
	v1alpha1.AccessPolicyKind, v1alpha1.DNSZoneKind, v1alpha1.GroupKind,
	v1alpha1.NetworkResourceKind, v1alpha1.NetworkRouterKind, v1alpha1.SetupKeyKind,
}

// cached lists the objects of a kind without copying what they point to. They must not be modified.
func (o *operator) cached(ctx context.Context, kind string, options ...client.ListOption) ([]v1alpha1.Object, error) {
	blank, err := o.client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind + "List"))
	if err != nil {
		return nil, err
	}
	list := blank.(client.ObjectList)
	if err := o.client.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, err
	}
	var objects []v1alpha1.Object
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(v1alpha1.Object))
		return nil
	})
	return objects, err
}

// isDeclared says whether a marker is that of an object in this cluster.
func (p *pass) isDeclared(ctx context.Context, marker account.Marker) bool {
	if !p.account.IsOurs(marker) || !slices.Contains(servedKinds, marker.Kind) || !p.watches(marker.Namespace) {
		return false
	}
	// Only a shortened name cannot be looked up.
	if !strings.Contains(marker.Name, "~") {
		blank, _ := p.client.Scheme().New(v1alpha1.GroupVersion.WithKind(marker.Kind))
		found, _ := p.get(ctx, client.ObjectKey{Namespace: marker.Namespace, Name: marker.Name}, blank.(client.Object))
		return found
	}
	objects, _ := p.cached(ctx, marker.Kind, client.InNamespace(marker.Namespace))
	return slices.ContainsFunc(objects, func(object v1alpha1.Object) bool { return p.ownerOf(object) == marker.Owner })
}

// survey returns each kind's objects, and the NetBird objects whose marker names none of them.
func (o *operator) survey(ctx context.Context) (kinds []metrics.KindState, orphans []account.Marked) {
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	marked := o.account.Marked()
	for _, kind := range servedKinds {
		objects, err := o.cached(ctx, kind)
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot list the cached objects", "kind", kind)
			continue
		}
		declared := make(map[account.Owner]bool, len(objects))
		for _, object := range objects {
			declared[o.ownerOf(object)] = true
		}
		state := metrics.KindState{Kind: kind, Objects: objects}
		for _, object := range marked {
			if object.Owner.Kind == kind && !declared[object.Owner] && o.watches(object.Owner.Namespace) {
				orphans = append(orphans, object)
				state.Orphans++
			}
		}
		kinds = append(kinds, state)
	}
	return kinds, orphans
}

// logNewOrphans reports each orphan once. They are never deleted: a restore may still be under way.
func (o *operator) logNewOrphans(ctx context.Context, reported map[string]bool) map[string]bool {
	_, orphans := o.survey(ctx)
	current := map[string]bool{}
	for _, orphan := range orphans {
		if current[orphan.ID] = true; !reported[orphan.ID] {
			log.FromContext(ctx).Info("A NetBird object has this cluster's marker and no Kubernetes object. It is left alone as an orphan",
				"collection", orphan.Collection, "id", orphan.ID, "name", orphan.Name, "marker", orphan.Owner.String())
		}
	}
	return current
}
