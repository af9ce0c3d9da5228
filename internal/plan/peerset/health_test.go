package peerset

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

func TestDiagnosingPodsThatDoNotStart(t *testing.T) {
	refused := func(message string) []appsv1.DeploymentCondition {
		return []appsv1.DeploymentCondition{{Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue, Reason: "FailedCreate", Message: message}}
	}
	overdue := []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"}}
	waiting := func(reason string) []corev1.ContainerStatus {
		return []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}}
	}
	for _, test := range []struct {
		name       string
		deployment []appsv1.DeploymentCondition
		pod        corev1.PodStatus
		reason     string
		stalled    bool
	}{
		{name: "still starting", pod: corev1.PodStatus{ContainerStatuses: waiting("ContainerCreating")}},
		{name: "OpenShift", deployment: refused("unable to validate against any security context constraint"), reason: v1alpha1.ReasonPodSecurityRefused, stalled: true},
		{name: "a webhook", deployment: refused("failed calling webhook"), reason: v1alpha1.ReasonPodsRefused},
		{name: "a webhook's denial", deployment: refused(`admission webhook "gate" denied the request: no quota label`), reason: v1alpha1.ReasonPodsRefused, stalled: true},
		{name: "a policy's denial", deployment: refused("ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no"), reason: v1alpha1.ReasonPodsRefused, stalled: true},
		{name: "no node", pod: corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}}}, reason: v1alpha1.ReasonUnschedulable},
		{name: "forwarding cannot be turned on", pod: corev1.PodStatus{InitContainerStatuses: waiting("CrashLoopBackOff")}, reason: v1alpha1.ReasonCrashLoop},
		{name: "between two crashes", pod: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{RestartCount: 3}}}, reason: v1alpha1.ReasonCrashLoop},
		{name: "recovered", pod: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{RestartCount: 3, Ready: true}}}},
		{name: "overdue", deployment: overdue, reason: v1alpha1.ReasonRolloutStuck, stalled: true},
		{name: "overdue with a cause", deployment: overdue, pod: corev1.PodStatus{ContainerStatuses: waiting("ErrImagePull")}, reason: v1alpha1.ReasonImagePullFailed, stalled: true},
	} {
		var reason string
		var stalled bool
		if cause := adviceFor(names.Router("prod")).diagnose(&appsv1.Deployment{Status: appsv1.DeploymentStatus{Conditions: test.deployment}}, []corev1.Pod{{Status: test.pod}}); cause != nil {
			reason, stalled = cause.Reason, cause.Stalled
		}
		if reason != test.reason || stalled != test.stalled {
			t.Errorf("%s: reason %q and stalled %t, want %q and %t", test.name, reason, stalled, test.reason, test.stalled)
		}
	}
}

func TestARefusalReadsTheSameOnEveryAttempt(t *testing.T) {
	first := adviceFor(names.Router("prod")).diagnoseRefusal(`pods "networkrouter-prod-55c75646bb-dlhhf" is forbidden: exceeded quota: small`)
	second := adviceFor(names.Router("prod")).diagnoseRefusal(`pods "networkrouter-prod-55c75646bb-ts89j" is forbidden: exceeded quota: small`)
	if *first != *second || first.Reason != v1alpha1.ReasonQuotaExceeded {
		t.Errorf("got %+v, then %+v", first, second)
	}
}
