package preview

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/simulate/schema"
)

func part(object plan.Object, name string) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName(name)
}

func hasSameSpec(a, b plan.Object) bool {
	return !part(a, "Spec").IsValid() || equality.Semantic.DeepEqual(part(a, "Spec").Interface(), part(b, "Spec").Interface())
}

// put stores an object as it is, but for a new one's UID.
func (p *Preview) put(object plan.Object) {
	key := keyOf(object)
	previous := p.store.get(key)
	switch {
	case previous != nil:
		object.SetUID(previous.GetUID())
	case object.GetUID() == "":
		p.serial++
		object.SetUID(types.UID(fmt.Sprint("planned-", p.serial)))
		object.SetCreationTimestamp(metav1.NewTime(p.Now))
	}
	if reflect.DeepEqual(previous, object) {
		return
	}
	for _, owner := range object.GetOwnerReferences() {
		if previous == nil || !slices.Contains(p.dependents[owner.UID], key) {
			p.dependents[owner.UID] = append(p.dependents[owner.UID], key)
		}
	}
	if p.store.set(key, object); rank[key.kind] > 0 {
		p.due[key] = true
	}
	if group, isGroup := object.(*v1alpha1.Group); isGroup && group.Spec.Ownership != v1alpha1.OwnershipBorrow {
		p.declaredGroups[group.Spec.Name] = true
	}
}

// apply creates an object, or replaces all but what the API server and the controllers gave the one that is there.
func (p *Preview) apply(object plan.Object) {
	previous := p.store.get(keyOf(object))
	if service, isService := object.(*corev1.Service); isService {
		was, _ := previous.(*corev1.Service)
		p.completeService(service, was)
	}
	object.SetGeneration(1)
	if previous != nil {
		if object.SetGeneration(previous.GetGeneration()); !hasSameSpec(object, previous) {
			object.SetGeneration(previous.GetGeneration() + 1)
		}
		object.SetCreationTimestamp(previous.GetCreationTimestamp())
		object.SetDeletionTimestamp(previous.GetDeletionTimestamp())
		object.SetFinalizers(previous.GetFinalizers())
		if status := part(object, "Status"); status.IsValid() {
			status.Set(part(previous, "Status"))
		}
	}
	if _, isOurs := object.(v1alpha1.Object); isOurs {
		object.SetFinalizers([]string{names.Finalizer(plan.KindOf(object))})
	}
	if deployment, isDeployment := object.(*appsv1.Deployment); isDeployment {
		was, _ := previous.(*appsv1.Deployment)
		p.rollOut(deployment, was)
	}
	p.put(object)
	if service, isService := object.(*corev1.Service); isService {
		p.assumeServed(service)
	}
}

// delete waits for the operator's finalizers, and for no others.
func (p *Preview) delete(object plan.Object) {
	_, isOurs := object.(v1alpha1.Object)
	switch {
	case !isOurs && !slices.Contains(object.GetFinalizers(), names.Finalizer(plan.KindOf(object))):
		p.remove(object)
	case !plan.IsDeleting(object):
		deleting := object.DeepCopyObject().(plan.Object)
		deleting.SetDeletionTimestamp(&metav1.Time{Time: p.Now})
		deleting.SetGeneration(object.GetGeneration() + 1)
		p.put(deleting)
	}
}

// remove also does the garbage collector's work.
func (p *Preview) remove(object plan.Object) {
	key := keyOf(object)
	if known := p.states[key]; known != nil {
		known.watcher.Close()
		delete(p.states, key)
	}
	p.store.set(key, nil)
	if deployment, isDeployment := object.(*appsv1.Deployment); isDeployment {
		p.stopPods(deployment)
	}
	for _, key := range p.dependents[object.GetUID()] {
		if dependent := p.store.get(key); dependent != nil && !slices.ContainsFunc(dependent.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			found := p.store.get(objectKey{owner.Kind, beside(dependent, owner.Name)})
			return found != nil && found.GetUID() == owner.UID
		}) {
			p.delete(dependent)
		}
	}
}

// writeChildren writes each child once in a pass.
func (p *Preview) writeChildren(changes []plan.ChildChange, written map[plan.ChildKey]bool) error {
	for _, change := range changes {
		if written[change.Key] {
			continue
		}
		written[change.Key] = true
		switch whole := cmp.Or(change.Patch, change.Save, change.Status); {
		case change.Apply != nil:
			object, err := objectOf(change)
			if err != nil {
				return err
			}
			p.apply(object)
		case whole == nil:
			p.delete(change.Live)
		case plan.IsDeleting(whole) && !slices.Contains(whole.GetFinalizers(), names.Finalizer(plan.KindOf(whole))) && change.Key.Kind != "Pod":
			p.remove(whole)
		default:
			p.put(whole)
		}
	}
	return nil
}

func objectOf(change plan.ChildChange) (plan.Object, error) {
	object := reflect.New(reflect.TypeOf(change.Live).Elem()).Interface().(plan.Object)
	encoded, err := json.Marshal(change.Apply)
	own := schema.Of(change.Key.Kind)
	if err != nil || own == nil {
		return object, cmp.Or(err, json.Unmarshal(encoded, object))
	}
	fields := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(encoded, &fields.Object); err != nil {
		return nil, err
	}
	own.Default(fields)
	return object, runtime.DefaultUnstructuredConverter.FromUnstructured(fields.Object, object)
}
