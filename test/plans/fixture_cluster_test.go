package plans_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// cluster has the objects in the order of their creation.
type cluster []plan.Object

func (c cluster) index(kind string, key types.NamespacedName) int {
	return slices.IndexFunc(c, func(object plan.Object) bool { return plan.KindOf(object) == kind && plan.KeyOf(object) == key })
}

func (c cluster) deepCopy() (copied cluster) {
	for _, object := range c {
		copied = append(copied, object.DeepCopyObject().(plan.Object))
	}
	return copied
}

// ref names an object. One outside the fixture's namespace has the name <namespace>/<name>.
type ref struct{ kind, name string }

func (r ref) key() types.NamespacedName {
	if elsewhere, name, qualified := strings.Cut(r.name, "/"); qualified {
		return types.NamespacedName{Namespace: elsewhere, Name: name}
	}
	return types.NamespacedName{Namespace: namespace, Name: r.name}
}

func refTo(object plan.Object) ref { return ref{plan.KindOf(object), plan.KeyOf(object).String()} }

// blankOf returns a kind's object with nothing set.
func blankOf(kind string) plan.Object {
	watches, indexes := kinds.All.Watches()
	for _, index := range indexes {
		watches = append(watches, plan.Watch{Blank: index.Blank})
	}
	return plan.BlankOf(watches[slices.IndexFunc(watches, func(watch plan.Watch) bool { return plan.KindOf(watch.Blank) == kind })].Blank)
}

// find returns the stored object, or a blank one.
func (f *fixture) find(r ref) plan.Object {
	if i := f.objects.index(r.kind, r.key()); i >= 0 {
		return f.objects[i]
	}
	return blankOf(r.kind)
}

func get[T plan.Object](f *fixture, name string) T {
	return f.find(ref{reflect.TypeFor[T]().Elem().Name(), name}).(T)
}

func (f *fixture) exists(r ref) bool { return f.objects.index(r.kind, r.key()) >= 0 }

func uidOf(object plan.Object) types.UID { return types.UID(plan.Describe(object)) }

// put stores an object. One that replaces another keeps that one's status.
func (f *fixture) put(object plan.Object) {
	object.SetUID(uidOf(object))
	i := f.objects.index(plan.KindOf(object), plan.KeyOf(object))
	if i < 0 {
		object.SetGeneration(1)
		f.objects = append(f.objects, object)
		return
	}
	object.SetGeneration(f.objects[i].GetGeneration() + 1)
	if status := reflect.ValueOf(object).Elem().FieldByName("Status"); status.IsValid() {
		status.Set(reflect.ValueOf(f.objects[i]).Elem().FieldByName("Status"))
	}
	f.objects[i] = object
}

// declare applies a spec, given as the inside of a YAML flow mapping.
func (f *fixture) declare(r ref, spec string) {
	f.t.Helper()
	object := blankOf(r.kind)
	f.must(yaml.UnmarshalStrict([]byte("spec: {"+spec+"}"), object))
	object.SetNamespace(r.key().Namespace)
	object.SetName(r.key().Name)
	setDefaults(object)
	f.put(object)
}

// setDefaults stands in for the API server.
func setDefaults(object plan.Object) {
	switch object := object.(type) {
	case *v1alpha1.Group:
		object.Spec.Ownership = cmp.Or(object.Spec.Ownership, v1alpha1.OwnershipAuto)
	case *v1alpha1.DNSZone:
		object.Spec.Ownership = cmp.Or(object.Spec.Ownership, v1alpha1.OwnershipAuto)
	case *v1alpha1.NetworkRouter:
		object.Spec.Metric = cmp.Or(object.Spec.Metric, 9999)
	case *v1alpha1.NetworkResource:
		object.Spec.NetworkRouterRef.Name = cmp.Or(object.Spec.NetworkRouterRef.Name, prodRouter.name)
		for _, access := range object.Spec.Access {
			for i, port := range access.Ports {
				access.Ports[i].Protocol = cmp.Or(port.Protocol, v1alpha1.ProtocolTCP)
			}
		}
	case *corev1.Service:
		if len(object.Spec.ClusterIPs) > 0 {
			object.Spec.ClusterIP = object.Spec.ClusterIPs[0]
		}
	}
}

// beginDeletion leaves the object under the operator's finalizer.
func (f *fixture) beginDeletion(r ref) {
	object := f.find(r)
	object.SetDeletionTimestamp(&metav1.Time{Time: f.now})
	object.SetFinalizers([]string{names.Finalizer(r.kind)})
	object.SetGeneration(object.GetGeneration() + 1)
}

func (f *fixture) remove(r ref) {
	i := f.objects.index(r.kind, r.key())
	f.objects = slices.Delete(f.objects, i, i+1)
}

// limit sets one of the namespace's annotations.
func (f *fixture) limit(annotation, list string) {
	object := f.objects[f.objects.index("Namespace", types.NamespacedName{Name: namespace})].(*corev1.Namespace)
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, annotation, list)
}

const (
	routerSpec  = "dnsZoneRef: {name: prod.internal}, workloadOverride: {replicas: 1}"
	routerChild = "networkrouter-prod"
	firstPod    = routerChild + "-5d4f8b7c9d-bbbbb"
	secondPod   = routerChild + "-5d4f8b7c9d-ccccc"
)

// rollOut starts ready pods with connected peers, and has the Deployment say that it is rolled out.
func (f *fixture) rollOut(pods ...string) {
	deployment := get[*appsv1.Deployment](f, routerChild)
	for _, name := range pods {
		f.addPod(name, readyStatus(f.now.Add(-time.Hour)))
		f.addPeer(name, true)
	}
	count := *deployment.Spec.Replicas
	deployment.Status = appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation, Replicas: count, UpdatedReplicas: count, AvailableReplicas: count, ReadyReplicas: count,
	}
}

func (f *fixture) addPod(name string, status corev1.PodStatus) {
	template := get[*appsv1.Deployment](f, routerChild).Spec.Template.DeepCopy()
	template.Namespace, template.Name = namespace, name
	f.put(&corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: status})
}

func readyStatus(since time.Time) corev1.PodStatus {
	return corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(since)}}}
}

func (f *fixture) slicesOf(service string) []*discoveryv1.EndpointSlice {
	return plan.Find[*discoveryv1.EndpointSlice](f.input().Cluster, plan.CustomSlices, namespace+"/"+service)
}

func (f *fixture) prodPods() (pods []corev1.Pod) {
	for _, pod := range plan.Find[*corev1.Pod](f.input().Cluster, plan.PodsBySet, plan.PeerSetKey(namespace, names.Router("prod"))) {
		pods = append(pods, *pod)
	}
	return pods
}
