package testenv

import (
	"reflect"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Handle names one Kubernetes object, which need not exist. Every method reads it afresh.
type Handle[T client.Object] struct {
	Key client.ObjectKey
	env *Env
}

// Object names an object of any typed kind in Namespace, as in Object[*corev1.ConfigMap](env, "name").
func Object[T client.Object](e *Env, name string) Handle[T] {
	return Handle[T]{Key: client.ObjectKey{Namespace: e.Namespace, Name: name}, env: e}
}

// In names the same object in another namespace.
func (h Handle[T]) In(namespace string) Handle[T] {
	h.Key.Namespace = namespace
	return h
}

func (h Handle[T]) String() string { return h.kind() + " " + h.Key.String() }

func (h Handle[T]) kind() string { return reflect.TypeFor[T]().Elem().Name() }

func (h Handle[T]) blank() T {
	object := reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
	object.SetNamespace(h.Key.Namespace)
	object.SetName(h.Key.Name)
	return object
}

// Fetch reads the object. It suits Eventually, which retries on an error.
func (h Handle[T]) Fetch() (T, error) {
	object := h.blank()
	return object, h.env.Client.Get(h.env.Ctx, h.Key, object)
}

// Get reads the object, which must exist.
func (h Handle[T]) Get() T {
	GinkgoHelper()
	return Must(h.Fetch())
}

// Exists reports whether the object is there, even if it is being deleted.
func (h Handle[T]) Exists() bool {
	GinkgoHelper()
	_, err := h.Fetch()
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err == nil
}

// Edit changes the object, starting over if the operator writes it meanwhile.
func (h Handle[T]) Edit(change func(T)) T {
	GinkgoHelper()
	var object T
	backoff := retry.DefaultRetry
	backoff.Steps = 50
	Expect(retry.RetryOnConflict(backoff, func() error {
		object = h.Get()
		change(object)
		return h.env.Client.Update(h.env.Ctx, object)
	})).To(Succeed())
	return object
}

// Patch applies a merge patch written in YAML, such as `spec: {suspend: true}`.
func (h Handle[T]) Patch(patch string) T {
	GinkgoHelper()
	object, encoded := h.blank(), Must(yaml.YAMLToJSON([]byte(h.env.Expand(patch))))
	Expect(h.env.Client.Patch(h.env.Ctx, object, client.RawPatch(types.MergePatchType, encoded))).To(Succeed())
	return object
}

// Delete asks for the object's deletion, and does not wait for it to go.
func (h Handle[T]) Delete(options ...client.DeleteOption) {
	GinkgoHelper()
	Expect(h.env.Client.Delete(h.env.Ctx, h.blank(), options...)).To(Succeed())
}

// WaitGone waits until the object does not exist.
func (h Handle[T]) WaitGone() {
	GinkgoHelper()
	Eventually(h.Exists).Should(BeFalse(), "%s should be gone", h)
}

// DeleteAndWait deletes the object, and waits until it is gone.
func (h Handle[T]) DeleteAndWait() {
	GinkgoHelper()
	h.Delete()
	h.WaitGone()
}

// Events lists the Events about the object. They arrive late, so use it with Eventually.
func (h Handle[T]) Events() []corev1.Event {
	GinkgoHelper()
	var events corev1.EventList
	about := client.MatchingFields{"involvedObject.kind": h.kind(), "involvedObject.name": h.Key.Name}
	Expect(h.env.Client.List(h.env.Ctx, &events, client.InNamespace(h.Key.Namespace), about)).To(Succeed())
	return events.Items
}

// HaveEvent matches a list of Events that holds one of this type and reason.
func HaveEvent(eventType, reason string) OmegaMatcher {
	return ContainElement(And(HaveField("Type", eventType), HaveField("Reason", reason)))
}
