package simulate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/simulate/schema"
)

// Field returns an object's Spec or Status. It is not valid for a kind that has none.
func Field(object plan.Object, name string) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName(name)
}

func HasSameSpec(a, b plan.Object) bool {
	return !Field(a, "Spec").IsValid() || equality.Semantic.DeepEqual(Field(a, "Spec").Interface(), Field(b, "Spec").Interface())
}

func shallowCopy(object plan.Object) plan.Object {
	copied := plan.BlankOf(object)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(object).Elem())
	return copied
}

// Put stores an object as it is, but for its UID. One that is being deleted goes with its last finalizer.
func (c *Cluster) Put(object plan.Object) { c.put(object, false) }

func (c *Cluster) put(object plan.Object, own bool) {
	key := KeyOf(object)
	previous := c.Object(key)
	switch {
	case previous != nil:
		object.SetUID(previous.GetUID())
	case object.GetUID() == "":
		c.created++
		object.SetUID(types.UID(fmt.Sprint("planned-", c.created)))
		object.SetCreationTimestamp(c.Now())
	}
	for _, owner := range object.GetOwnerReferences() {
		if previous == nil || !slices.Contains(c.dependents[owner.UID], key) {
			c.dependents[owner.UID] = append(c.dependents[owner.UID], key)
		}
	}
	if previous != nil && len(previous.GetFinalizers()) > 0 && plan.IsDeleting(object) && len(object.GetFinalizers()) == 0 {
		c.remove(object)
	} else if own || !reflect.DeepEqual(previous, object) {
		c.set(key, object, own)
	}
}

// update raises the generation with the spec.
func (c *Cluster) update(object, previous plan.Object) {
	if object.SetGeneration(1); previous != nil {
		if object.SetGeneration(previous.GetGeneration()); !HasSameSpec(object, previous) {
			object.SetGeneration(previous.GetGeneration() + 1)
		}
	}
	c.Put(object)
}

// Apply creates an object, or replaces all but what the API server and the controllers gave the one that is there.
func (c *Cluster) Apply(object plan.Object) {
	previous := c.Object(KeyOf(object))
	if previous != nil {
		object.SetCreationTimestamp(previous.GetCreationTimestamp())
		object.SetDeletionTimestamp(previous.GetDeletionTimestamp())
		object.SetFinalizers(previous.GetFinalizers())
		if status := Field(object, "Status"); status.IsValid() {
			status.Set(Field(previous, "Status"))
		}
	}
	if c.Admit != nil {
		c.Admit(object, previous)
	}
	c.update(object, previous)
}

// Delete waits for the object's finalizers.
func (c *Cluster) Delete(key Key) {
	switch object := c.Object(key); {
	case object == nil:
	case len(object.GetFinalizers()) == 0:
		c.remove(object)
	case !plan.IsDeleting(object):
		deleting := shallowCopy(object)
		deleting.SetDeletionTimestamp(new(c.Now()))
		deleting.SetGeneration(object.GetGeneration() + 1)
		c.Put(deleting)
	}
}

// remove also does the garbage collector's work.
func (c *Cluster) remove(object plan.Object) {
	c.set(KeyOf(object), nil, false)
	for _, key := range c.dependents[object.GetUID()] {
		if dependent := c.Object(key); dependent != nil && !slices.ContainsFunc(dependent.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			found := c.Owner(dependent, &owner)
			return found != nil && found.GetUID() == owner.UID
		}) {
			c.Delete(key)
		}
	}
}

// Owner returns nil if the reference is nil, or leads nowhere.
func (c *Cluster) Owner(object plan.Object, owner *metav1.OwnerReference) plan.Object {
	if owner == nil {
		return nil
	}
	return c.Object(Key{owner.Kind, types.NamespacedName{Namespace: object.GetNamespace(), Name: owner.Name}})
}

func (c *Cluster) Write(_ context.Context, change plan.ChildChange) error {
	switch whole := cmp.Or(change.Patch, change.Save, change.Status); {
	case change.Apply != nil:
		object, err := decode(change)
		if err != nil {
			return fmt.Errorf("applying the %s: %w", change.Key.Kind, err)
		}
		c.Apply(object)
	case whole == nil:
		c.Delete(KeyOf(change.Live))
	case !change.DryRun:
		stored := whole.DeepCopyObject().(plan.Object)
		c.update(stored, c.Object(KeyOf(whole)))
		whole.SetUID(stored.GetUID())
	}
	return nil
}

func decode(change plan.ChildChange) (plan.Object, error) {
	object, own := plan.BlankOf(change.Live), schema.Of(change.Key.Kind)
	encoded, err := json.Marshal(change.Apply)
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

func (c *Cluster) SaveStatus(_ context.Context, object v1alpha1.Object, status []byte) error {
	next := shallowCopy(c.Object(KeyOf(object)))
	Field(next, "Status").SetZero()
	if err := json.Unmarshal(status, Field(next, "Status").Addr().Interface()); err != nil {
		return fmt.Errorf("saving the status: %w", err)
	}
	c.put(next, true)
	return nil
}

func (c *Cluster) SetFinalizers(_ context.Context, object v1alpha1.Object, finalizers []string) error {
	next := shallowCopy(c.Object(KeyOf(object)))
	next.SetFinalizers(finalizers)
	object.SetFinalizers(finalizers)
	c.put(next, true)
	return nil
}
