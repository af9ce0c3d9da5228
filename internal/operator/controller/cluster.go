package controller

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const (
	statusTimeout = 15 * time.Second
	pageSize      = 200
)

// cluster is reconcile.Cluster over the manager's caches and the API server.
type cluster struct {
	settings *plan.Settings
	// client reads from the cache, and live from the API server.
	client     client.Client
	live       client.Reader
	namespaces *namespaces.Cache
	slices     sliceCache
	cleanup    *namespaces.Cleanup
	recorder   record.EventRecorder
}

func read(ctx context.Context, reader client.Reader, key types.NamespacedName, into plan.Object, options ...client.GetOption) (found bool, err error) {
	if err = reader.Get(ctx, key, into, options...); client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading %s %s: %w", plan.KindOf(into), key, err)
	}
	return err == nil, nil
}

func (c *cluster) Get(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	return read(ctx, c.client, key, into, client.UnsafeDisableDeepCopy)
}

func (c *cluster) GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	return read(ctx, c.live, key, into)
}

// cacheOf returns the one that has an index.
func (c *cluster) cacheOf(index *plan.Index) cache.Cache {
	if index == plan.CustomSlices {
		return c.slices
	}
	return c.namespaces
}

func (c *cluster) Find(ctx context.Context, index *plan.Index, value string) ([]plan.Object, error) {
	return c.listCached(ctx, c.cacheOf(index), index.Blank, client.MatchingFields{index.Name: value})
}

func (c *cluster) List(ctx context.Context, blank plan.Object, namespace string) ([]plan.Object, error) {
	return c.listCached(ctx, c.namespaces, blank, client.InNamespace(namespace))
}

func (c *cluster) listCached(ctx context.Context, from client.Reader, blank plan.Object, option client.ListOption) (objects []plan.Object, err error) {
	_, err = c.list(ctx, from, blank, func(object plan.Object) { objects = append(objects, object) }, option, client.UnsafeDisableDeepCopy)
	return objects, err
}

func (c *cluster) ListLive(ctx context.Context, blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error {
	if options.TimeoutSeconds != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(*options.TimeoutSeconds)*time.Second)
		defer cancel()
	}
	for page := (&client.ListOptions{Namespace: namespace, Limit: pageSize, Raw: &options}); ; {
		var err error
		if page.Continue, err = c.list(ctx, c.live, blank, visit, page); page.Continue == "" {
			return err
		}
	}
}

func (c *cluster) list(ctx context.Context, from client.Reader, blank plan.Object, visit func(plan.Object), options ...client.ListOption) (next string, err error) {
	kind, err := c.client.GroupVersionKindFor(blank)
	if err != nil {
		return "", err
	}
	var list runtime.Object = &metav1.PartialObjectMetadataList{}
	if _, metadataOnly := blank.(*metav1.PartialObjectMetadata); metadataOnly {
		list.GetObjectKind().SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	} else if list, err = c.client.Scheme().New(kind.GroupVersion().WithKind(kind.Kind + "List")); err != nil {
		return "", err
	}
	if err := from.List(ctx, list.(client.ObjectList), options...); err != nil {
		return "", fmt.Errorf("listing the %s objects: %w", kind.Kind, err)
	}
	return list.(client.ObjectList).GetContinue(), meta.EachListItem(list, func(item runtime.Object) error {
		visit(item.(plan.Object))
		return nil
	})
}

func (c *cluster) Unreadable(ctx context.Context) []string { return c.namespaces.Unreadable(ctx) }

func (c *cluster) Serves(ctx context.Context, kind *plan.Kind, namespace string) bool {
	if _, isIngress := kind.Blank.(*networkingv1.Ingress); isIngress {
		return c.namespaces.WatchIngresses(ctx, namespace)
	}
	return kind.OptionalResource == "" || c.namespaces.IsFilled(ctx, kind.Blank, namespace)
}

func (c *cluster) Write(ctx context.Context, change plan.ChildChange) error {
	var verb string
	var err error
	switch {
	case change.Apply != nil:
		verb, err = "applying", c.client.Apply(ctx, change.Apply, client.ForceOwnership)
	case change.Patch != nil:
		verb, err = "patching", c.client.Patch(ctx, change.Patch, client.MergeFrom(change.Live))
	case change.Status != nil:
		verb, err = "updating the status of", c.client.Status().Patch(ctx, change.Status, client.MergeFromWithOptions(change.Live, client.MergeFromWithOptimisticLock{}))
	case change.Save != nil:
		return c.save(ctx, change.Save, change.DryRun)
	default:
		verb, err = "deleting", client.IgnoreNotFound(c.client.Delete(ctx, change.Live, client.Preconditions{UID: new(change.Live.GetUID())}))
	}
	if err != nil {
		return fmt.Errorf("%s the %s: %w", verb, change.Key.Kind, err)
	}
	return nil
}

// save uses create and a versioned update, not apply: both fail if someone else got there first.
func (c *cluster) save(ctx context.Context, object plan.Object, dryRun bool) (err error) {
	writer := c.client
	if dryRun {
		writer = client.NewDryRunClient(writer)
	}
	if object.GetUID() == "" {
		err = writer.Create(ctx, object)
	} else {
		err = writer.Update(ctx, object)
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", plan.Describe(object), err)
	}
	return nil
}

// SaveStatus outlasts the pass's context, so that an outcome is saved during shutdown too.
func (c *cluster) SaveStatus(ctx context.Context, object v1alpha1.Object, status []byte) error {
	// The test keeps this status off a new object of the same name. A version check would
	// instead lose the ids whenever the spec is edited in mid-pass.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, object.GetUID(), status)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), statusTimeout)
	defer cancel()
	target := metadataOf(object)
	if err := c.client.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return fmt.Errorf("saving the status: %w", err)
	}
	object.SetResourceVersion(target.ResourceVersion)
	return nil
}

// SetFinalizers checks the version, because a merge patch replaces the whole list. The cache can
// still have an object that we have let go, and that is no error.
func (c *cluster) SetFinalizers(ctx context.Context, object v1alpha1.Object, finalizers []string) error {
	if !plan.IsDeleting(object) {
		if err := c.cleanup.Hold(ctx, object.GetNamespace()); err != nil {
			return err
		}
	}
	before, target := metadataOf(object), metadataOf(object)
	target.Finalizers = finalizers
	if err := c.client.Patch(ctx, target, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil && (!apierrors.IsNotFound(err) || !plan.IsDeleting(object)) {
		return fmt.Errorf("saving the finalizers: %w", err)
	}
	object.SetFinalizers(finalizers)
	object.SetResourceVersion(target.ResourceVersion)
	return nil
}

// metadataOf returns the target of a patch. It cannot carry a spec, and spares decoding one from the reply.
func metadataOf(object v1alpha1.Object) *metav1.PartialObjectMetadata {
	target := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(), ResourceVersion: object.GetResourceVersion(), Finalizers: object.GetFinalizers(),
	}}
	target.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(plan.KindOf(object)))
	return target
}

// Event puts one about a served Namespace inside it. The usual place is default, where its tenants would not see it and the operator may have no rights.
func (c *cluster) Event(object plan.Object, eventType, reason, message string) {
	if _, isNamespace := object.(*corev1.Namespace); !isNamespace {
		c.recorder.Event(object, eventType, reason, message)
	} else if name := object.GetName(); c.settings.Watches(name) && !plan.IsDeleting(object) {
		c.recorder.Event(&corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Namespace: name, Name: name, UID: object.GetUID()}, eventType, reason, message)
	}
}
