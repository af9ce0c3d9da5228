// Package kubetest gives table tests a cluster in memory.
package kubetest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// Cluster holds one object for each line of manifest: YAML in flow style, without the outer braces. The apiVersion defaults to ours.
// Forbidden entries are a kind, or kind/namespace, which also forbids listing the kind across the cluster.
func Cluster(t *testing.T, manifest string, forbidden ...string) client.Reader {
	t.Helper()
	// A scheme of its own, because the fake client adds unknown kinds to it.
	scheme := runtime.NewScheme()
	if err := kube.Kinds.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	builder := fake.NewClientBuilder().WithScheme(scheme).
		WithIndex(&coordinationv1.Lease{}, "metadata.name", func(lease client.Object) []string { return []string{lease.GetName()} })
	for line := range strings.Lines(strings.TrimSpace(manifest)) {
		fields := map[string]any{"apiVersion": v1alpha1.GroupVersion.String()}
		if err := yaml.Unmarshal([]byte("{"+line+"}"), &fields); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if fields["kind"] != nil {
			builder.WithObjects(&unstructured.Unstructured{Object: fields})
		}
	}
	return restrictedReader{builder.Build(), forbidden}
}

type restrictedReader struct {
	all       client.Client
	forbidden []string
}

func (r restrictedReader) authorize(object runtime.Object, namespace string) error {
	kind, err := apiutil.GVKForObject(object, r.all.Scheme())
	name := strings.TrimSuffix(kind.Kind, "List")
	if slices.ContainsFunc(r.forbidden, func(entry string) bool {
		return entry == name || entry == name+"/"+namespace || namespace == "" && strings.HasPrefix(entry, name+"/")
	}) {
		return apierrors.NewForbidden(schema.GroupResource{Resource: name}, "", errors.New("no role allows it"))
	}
	return err
}

func (r restrictedReader) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	if err := r.authorize(object, key.Namespace); err != nil {
		return err
	}
	return r.all.Get(ctx, key, object, options...)
}

func (r restrictedReader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := r.authorize(list, new(client.ListOptions).ApplyOptions(options).Namespace); err != nil {
		return err
	}
	return r.all.List(ctx, list, options...)
}
