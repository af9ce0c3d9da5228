package world

import (
	"fmt"
	"reflect"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
)

// Handle names one Kubernetes object, which need not exist. Every method reads it afresh.
type Handle[T client.Object] struct {
	Key   client.ObjectKey
	world *World
}

// Object names an object of any typed kind in Namespace, as in Object[*corev1.ConfigMap](w, "name").
func Object[T client.Object](w *World, name string) Handle[T] {
	return Handle[T]{Key: client.ObjectKey{Namespace: w.Namespace, Name: name}, world: w}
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
	return object, h.world.Client.Get(h.world.Ctx, h.Key, object)
}

// Get reads the object, which must exist.
func (h Handle[T]) Get() T {
	GinkgoHelper()
	return must(h.Fetch())
}

// Exists reports whether the object is there, even if it is being deleted.
func (h Handle[T]) Exists() bool {
	GinkgoHelper()
	_, err := h.Fetch()
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err == nil
}

// Status reads the generations and conditions.
func (h Handle[T]) Status() cluster.Status {
	GinkgoHelper()
	return must(cluster.ReadStatus(h.Get()))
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
		return h.world.Client.Update(h.world.Ctx, object)
	})).To(Succeed())
	return object
}

// Patch applies a merge patch written in YAML, such as `spec: {suspend: true}`.
func (h Handle[T]) Patch(patch string) T {
	GinkgoHelper()
	object, encoded := h.blank(), must(yaml.YAMLToJSON([]byte(h.world.Expand(patch))))
	Expect(h.world.Client.Patch(h.world.Ctx, object, client.RawPatch(types.MergePatchType, encoded))).To(Succeed())
	return object
}

// Delete asks for the object's deletion, and does not wait for it to go.
func (h Handle[T]) Delete(options ...client.DeleteOption) {
	GinkgoHelper()
	Expect(h.world.Client.Delete(h.world.Ctx, h.blank(), options...)).To(Succeed())
}

// WaitGone waits until the object does not exist.
func (h Handle[T]) WaitGone() {
	GinkgoHelper()
	Eventually(h.Exists).Should(BeFalse(), "%s should be gone", h)
}

// WaitReady waits for Ready at the object's present generation, and returns the object as it was then.
func (h Handle[T]) WaitReady() T {
	GinkgoHelper()
	object, _ := h.waitForStatus("Ready", cluster.Status.Ready)
	return object
}

// WaitCondition waits for a condition at the object's present generation. An empty reason matches any.
func (h Handle[T]) WaitCondition(conditionType string, status metav1.ConditionStatus, reason string) metav1.Condition {
	GinkgoHelper()
	_, seen := h.waitForStatus(fmt.Sprintf("%s=%s %s", conditionType, status, reason), func(s cluster.Status) bool {
		condition := s.Condition(conditionType)
		return s.Current() && condition.Status == status && (reason == "" || condition.Reason == reason)
	})
	return seen.Condition(conditionType)
}

func (h Handle[T]) waitForStatus(wanted string, holds func(cluster.Status) bool) (object T, status cluster.Status) {
	GinkgoHelper()
	Eventually(func() (err error) {
		if object, err = h.Fetch(); err != nil {
			return err
		}
		if status, err = cluster.ReadStatus(object); err == nil && !holds(status) {
			err = fmt.Errorf("it has %s", status)
		}
		return err
	}).Should(Succeed(), "%s should become %s", h, wanted)
	return object, status
}

// Events lists the Events about the object. They arrive late, so use it with Eventually.
func (h Handle[T]) Events() []corev1.Event {
	GinkgoHelper()
	var events corev1.EventList
	about := client.MatchingFields{"involvedObject.kind": h.kind(), "involvedObject.name": h.Key.Name}
	Expect(h.world.Client.List(h.world.Ctx, &events, client.InNamespace(h.Key.Namespace), about)).To(Succeed())
	return events.Items
}
