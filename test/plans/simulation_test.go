package plans_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

// simulation is a whole operator that is given manifests, and runs until it is at rest. Unlike a fixture, it starts pods and collects garbage.
type simulation struct {
	*simulate.Simulation
	t       *testing.T
	netBird *faultyNetBird
	created map[string]int
	// hidden is a namespace that has been unreadable since the start.
	hidden string
	// writes are those to NetBird, and children those to Kubernetes.
	writes   []reconcile.Write
	children []simulate.Key
	events   []string
}

func newSimulation(t *testing.T, contents account.Contents, unlistable ...account.Collection) *simulation {
	s := &simulation{t: t, created: map[string]int{}}
	memory := &simulate.NetBird{NewID: func(row account.Row) string {
		s.created[nounOf(row)]++
		return fmt.Sprint(nounOf(row), "-", s.created[nounOf(row)])
	}}
	s.must(json.Unmarshal(s.encode(contents), &memory.Contents))
	s.netBird = &faultyNetBird{NetBird: memory, failing: unlistable}
	s.Simulation = simulate.New(&plan.Settings{
		ClusterName: clusterName, Installation: "first", ClusterDNS: "svc.cluster.local", GatewayAPI: true, TrustedNamespaces: []string{namespace},
		DefaultRouter: v1alpha1.RouterReference{Namespace: "vpn", Name: "prod"},
		Workload:      workload.Settings{ManagementURL: "http://127.0.0.1", Image: "example.com/netbird:1", OperatorImage: "example.com/operator:1", Mode: v1alpha1.RouterModeNetAdmin},
	}, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), memory, s.netBird)
	s.Engine.Cluster = simulationCluster{s.Cluster, s}
	s.Engine.Wrote = func(_ context.Context, write reconcile.Write) { s.writes = append(s.writes, write) }
	admit := s.Cluster.Admit
	s.Cluster.Admit = func(object, previous plan.Object) {
		object.SetUID(uidOf(object))
		admit(object, previous)
	}
	return s
}

// restarted returns a new process, on a copy of the cluster and the account.
func (s *simulation) restarted(t *testing.T, unlistable ...account.Collection) *simulation {
	next := newSimulation(t, s.NetBird.Contents, unlistable...)
	next.created, next.KeepPods = maps.Clone(s.created), true
	for _, object := range s.objects() {
		next.Cluster.Put(object.DeepCopyObject().(plan.Object))
	}
	return next
}

func (s *simulation) objects() (objects []plan.Object) {
	watches, indexes := kinds.All.Watches()
	var names []string
	for _, watch := range watches {
		names = append(names, plan.KindOf(watch.Blank))
	}
	for _, index := range indexes {
		names = append(names, plan.KindOf(index.Blank))
	}
	for _, kind := range plan.Sorted(names) {
		objects = append(objects, s.Cluster.Objects(kind)...)
	}
	return objects
}

func objectsOf[T plan.Object](s *simulation) (objects []T) {
	for _, object := range s.Cluster.Objects(reflect.TypeFor[T]().Elem().Name()) {
		objects = append(objects, object.(T))
	}
	return objects
}

// read admits manifests as the API server would. Those without a namespace are in the fixtures' own.
func (s *simulation) read(text string) []input.Object {
	s.t.Helper()
	set, err := manifests.Parse(manifests.File{Name: "manifests", Content: []byte(text)})
	in := input.Read(set, namespace)
	s.must(cmp.Or(err, in.Err()))
	return in.Objects
}

func (s *simulation) apply(text string) {
	s.t.Helper()
	for _, declared := range s.read(text) {
		if _, isNamespace := declared.Object.(*corev1.Namespace); isNamespace {
			declared.SetLabels(labels.Merge(declared.GetLabels(), labels.Set{corev1.LabelMetadataName: declared.GetName()}))
		}
		s.Cluster.Apply(declared.Object)
	}
}

// delete takes "<kind> <namespace>/<name>".
func (s *simulation) delete(described string) {
	s.t.Helper()
	objects := s.objects()
	i := slices.IndexFunc(objects, func(object plan.Object) bool { return plan.Describe(object) == described })
	if i < 0 {
		s.t.Fatalf("there is no %s", described)
	}
	s.Cluster.Delete(simulate.KeyOf(objects[i]))
}

// change applies objects that are written on one line each, and returns the writes to NetBird that follow.
func (s *simulation) change(lines ...string) []string {
	s.t.Helper()
	s.writes = nil
	s.apply(previewtest.File(strings.Join(lines, "\n")))
	s.settle()
	return plan.Each(s.writes, func(write reconcile.Write) string { return describeChange(write.Change) })
}

// rebuilt returns a new cluster on a copy of the account, with the golden cases' router and these objects.
func (s *simulation) rebuilt(t *testing.T, lines ...string) *simulation {
	next := newSimulation(t, s.NetBird.Contents)
	next.created = maps.Clone(s.created)
	next.apply(readIfThere(t, goldenCases, "given.yaml"))
	next.change(lines...)
	return next
}

// reasons has that of an object's Ready condition, and that of its warning.
func (s *simulation) reasons(described string) (reasons string) {
	for _, line := range s.conditions()[described] {
		if words := strings.Fields(line); strings.HasPrefix(line, "Ready=") || strings.HasPrefix(line, "Warning=") {
			reasons += " " + words[1]
		}
	}
	return strings.TrimSpace(reasons)
}

func (s *simulation) settle() {
	s.t.Helper()
	s.must(s.Settle())
}

func (s *simulation) encode(value any) []byte {
	encoded, err := json.Marshal(value)
	s.must(err)
	return encoded
}

func (s *simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// simulationCluster notes what is written, and hides a namespace.
type simulationCluster struct {
	*simulate.Cluster
	s *simulation
}

func (c simulationCluster) isHidden(namespace string) bool {
	return namespace != "" && namespace == c.s.hidden
}

func (c simulationCluster) Unreadable(context.Context) []string { return strings.Fields(c.s.hidden) }

func (c simulationCluster) Get(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	if c.isHidden(key.Namespace) {
		return false, errUnreadable
	}
	return c.Cluster.Get(ctx, key, into)
}

func (c simulationCluster) GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	return c.Get(ctx, key, into)
}

func (c simulationCluster) visible(objects []plan.Object, err error) ([]plan.Object, error) {
	return slices.DeleteFunc(objects, func(object plan.Object) bool { return c.isHidden(object.GetNamespace()) }), err
}

func (c simulationCluster) Find(ctx context.Context, index *plan.Index, value string) ([]plan.Object, error) {
	return c.visible(c.Cluster.Find(ctx, index, value))
}

func (c simulationCluster) List(ctx context.Context, blank plan.Object, namespace string) ([]plan.Object, error) {
	return c.visible(c.Cluster.List(ctx, blank, namespace))
}

func (c simulationCluster) Write(ctx context.Context, change plan.ChildChange) error {
	var written metav1.PartialObjectMetadata
	if change.Apply != nil {
		c.s.must(json.Unmarshal(c.s.encode(change.Apply), &written))
	} else {
		written.Namespace = cmp.Or(change.Save, change.Live).GetNamespace()
	}
	if change.Save != nil && !change.DryRun {
		change.Save.SetUID(uidOf(change.Save))
	}
	c.s.children = append(c.s.children, simulate.Key{Kind: change.Key.Kind, NamespacedName: types.NamespacedName{Namespace: written.Namespace, Name: change.Key.Name}})
	return c.Cluster.Write(ctx, change)
}

func (c simulationCluster) Event(object plan.Object, _, reason, message string) {
	c.s.events = append(c.s.events, plan.Describe(object)+": "+reason+": "+message)
}
