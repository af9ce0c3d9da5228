package testenv

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// Status reads the generations and conditions.
func (h Handle[T]) Status() cluster.Status {
	GinkgoHelper()
	return Must(cluster.ReadStatus(h.Get()))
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
	return h.waitForCondition(conditionType, status, reason).Condition(conditionType)
}

// WaitNotReady waits for Ready=False, and returns its message.
func (h Handle[T]) WaitNotReady(reason string) string {
	GinkgoHelper()
	return h.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, reason).Message
}

// WaitReconciling is WaitNotReady for a cause that needs no person.
func (h Handle[T]) WaitReconciling(reason string) string {
	GinkgoHelper()
	status := h.waitForCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, reason)
	Expect(status.Conditions).To(And(
		ContainElement(HaveField("Type", v1alpha1.ReconcilingCondition)),
		Not(ContainElement(HaveField("Type", v1alpha1.StalledCondition))),
	))
	return status.Condition(v1alpha1.ReadyCondition).Message
}

// WaitStalled waits for Stalled=True, which must come with Ready=False, and returns its message.
func (h Handle[T]) WaitStalled(reason string) string {
	GinkgoHelper()
	status := h.waitForCondition(v1alpha1.StalledCondition, metav1.ConditionTrue, reason)
	Expect(status.Condition(v1alpha1.ReadyCondition).Status).To(Equal(metav1.ConditionFalse))
	return status.Condition(v1alpha1.StalledCondition).Message
}

// WaitWarning waits for Warning=True, and returns its message.
func (h Handle[T]) WaitWarning(reason string) string {
	GinkgoHelper()
	return h.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, reason).Message
}

// Suspend sets spec.suspend and waits until status says so. It also changes the given fields of the spec,
// which the operator must then leave unapplied.
func (h Handle[T]) Suspend(fields ...string) {
	GinkgoHelper()
	h.Patch("spec: {suspend: true, " + strings.Join(fields, ", ") + "}")
	h.WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
}

func (h Handle[T]) waitForCondition(conditionType string, status metav1.ConditionStatus, reason string) cluster.Status {
	GinkgoHelper()
	_, seen := h.waitForStatus(fmt.Sprintf("%s=%s %s", conditionType, status, reason), func(s cluster.Status) bool {
		condition := s.Condition(conditionType)
		return s.Current() && condition.Status == status && (reason == "" || condition.Reason == reason)
	})
	return seen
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
