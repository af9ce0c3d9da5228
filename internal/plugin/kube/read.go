// Package kube reads the cluster for the plugin, whose user may lack rights and whose cluster may lack kinds.
package kube

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/jsondepth"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const pageSize = 500

var Kinds = runtime.NewSchemeBuilder(v1alpha1.AddToScheme, corev1.AddToScheme, appsv1.AddToScheme, discoveryv1.AddToScheme, admissionv1.AddToScheme,
	coordinationv1.AddToScheme, networkingv1.AddToScheme)

var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(Kinds.AddToScheme(scheme))
	return scheme
}()

// Connect returns a client that cannot write.
func Connect(config *rest.Config) (client.Reader, error) {
	config = rest.CopyConfig(config)
	// The server's warnings would be logged unescaped.
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.QPS = -1
	config.Wrap(jsondepth.Truncate)
	return client.New(config, client.Options{Scheme: Scheme})
}

func Key(object client.Object) string {
	if object.GetNamespace() == "" {
		return object.GetName()
	}
	return object.GetNamespace() + "/" + object.GetName()
}

func isAbsent(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }

// Get returns nil if the object or its kind does not exist.
func Get[T client.Object](ctx context.Context, reader client.Reader, key client.ObjectKey) (found T, err error) {
	object := blankOf[T]()
	switch err := reader.Get(ctx, key, object); {
	case isAbsent(err):
		return found, nil
	case err != nil:
		return found, fmt.Errorf("reading %s %s: %w", plan.KindOf(object), key, err)
	default:
		return object, nil
	}
}

// List returns the objects of a typed kind, and none if the kind is not installed.
func List[T client.Object](ctx context.Context, reader client.Reader, options ...client.ListOption) ([]T, error) {
	return listLike(ctx, reader, blankOf[T](), options...)
}

func blankOf[T client.Object]() T { return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T) }

func listLike[T client.Object](ctx context.Context, reader client.Reader, like T, options ...client.ListOption) ([]T, error) {
	kinds, _, err := Scheme.ObjectKinds(like)
	if err != nil {
		return nil, err
	}
	blank, err := Scheme.New(listKind(kinds[0]))
	if err != nil {
		return nil, err
	}
	return listPages[T](ctx, reader, kinds[0].Kind, blank, options)
}

// ListKind is List for a kind that has no Go type here.
func ListKind(ctx context.Context, reader client.Reader, kind schema.GroupVersionKind, options ...client.ListOption) ([]*unstructured.Unstructured, error) {
	blank := &unstructured.UnstructuredList{}
	blank.SetGroupVersionKind(listKind(kind))
	return listPages[*unstructured.Unstructured](ctx, reader, kind.Kind, blank, options)
}

func listKind(kind schema.GroupVersionKind) schema.GroupVersionKind {
	return kind.GroupVersion().WithKind(kind.Kind + "List")
}

func listPages[T client.Object](ctx context.Context, reader client.Reader, kind string, blank runtime.Object, options []client.ListOption) (objects []T, err error) {
	for next := ""; ; {
		page := blank.DeepCopyObject().(client.ObjectList)
		err := reader.List(ctx, page, append(slices.Clip(options), client.Limit(pageSize), client.Continue(next))...)
		if isAbsent(err) {
			return nil, nil
		}
		if err == nil {
			err = meta.EachListItem(page, func(item runtime.Object) error {
				objects = append(objects, item.(T))
				return nil
			})
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s objects: %w", kind, err)
		}
		if next = page.GetContinue(); next == "" {
			return objects, nil
		}
	}
}

// Visible holds the objects of one kind that the user may list.
type Visible[T client.Object] struct {
	Items []T
	// Everywhere says that no namespace was left out.
	Everywhere bool
	namespaces []string
}

// Covers says whether Items has all of a namespace's objects.
func (v Visible[T]) Covers(namespace string) bool {
	return v.Everywhere || slices.Contains(v.namespaces, namespace)
}

// ListVisible lists the whole cluster or, if that is forbidden, those of the fallback namespaces that are not.
func ListVisible[T client.Object](ctx context.Context, reader client.Reader, fallback ...string) (Visible[T], error) {
	return ListVisibleLike(ctx, reader, blankOf[T](), client.MatchingLabels{}, fallback)
}

// ListNamed is ListVisible for one name, which a role may be limited to.
func ListNamed[T client.Object](ctx context.Context, reader client.Reader, name string, fallback ...string) (Visible[T], error) {
	return ListVisibleLike(ctx, reader, blankOf[T](), client.MatchingFields{metav1.ObjectNameField: name}, fallback)
}

// ListVisibleLike is for a kind that is known only at run time.
func ListVisibleLike[T client.Object](ctx context.Context, reader client.Reader, like T, selector client.ListOption, fallback []string) (Visible[T], error) {
	items, err := listLike(ctx, reader, like, selector)
	if !apierrors.IsForbidden(err) {
		return Visible[T]{Items: items, Everywhere: true}, err
	}
	var visible Visible[T]
	for _, namespace := range plan.Sorted(fallback) {
		switch items, err := listLike(ctx, reader, like, selector, client.InNamespace(namespace)); {
		case err == nil:
			visible.Items, visible.namespaces = append(visible.Items, items...), append(visible.namespaces, namespace)
		case !apierrors.IsForbidden(err):
			return visible, err
		}
	}
	return visible, nil
}

// ListGatewayKind tries each version, because clusters differ in which they serve.
func ListGatewayKind(ctx context.Context, reader client.Reader, kind string, options ...client.ListOption) (objects []*unstructured.Unstructured, err error) {
	for _, version := range []string{"v1", "v1beta1", "v1alpha3", "v1alpha2"} {
		if err == nil && len(objects) == 0 {
			objects, err = ListKind(ctx, reader, schema.GroupVersionKind{Group: gatewayv1.GroupName, Version: version, Kind: kind}, options...)
		}
	}
	return objects, err
}
