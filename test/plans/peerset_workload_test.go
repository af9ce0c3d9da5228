package plans_test

import (
	"errors"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func TestARoutersDeployment(t *testing.T) {
	const (
		newImage = routerSpec + ", image: example.com/netbird:2"
		recreate = "workloadOverride: {replicas: 1, strategy: {type: Recreate}}"
		patch    = "patch Deployment " + routerChild
	)
	refused := func(kind string, reason metav1.StatusReason, message string) func(*fixture) {
		return func(f *fixture) {
			f.childErrors = map[plan.ChildKey]error{{Kind: kind, Name: routerChild}: &apierrors.StatusError{ErrStatus: metav1.Status{Reason: reason, Message: message}}}
		}
	}
	const byPolicy = "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: not here"
	rolling, denied := []string{"RollingOut"}, []string{"stalled PodsRefused: Rootless ... not here"}
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "that a policy denies has the policy's words", spec: newImage, when: refused("Deployment", metav1.StatusReasonInvalid, byPolicy), problems: denied},
		{
			name: "or a webhook's", spec: newImage, problems: denied,
			when: refused("Deployment", metav1.StatusReasonBadRequest, `admission webhook "gate" denied the request: not here`),
		},
		{
			name: "a denied budget is no fault of the override", spec: "workloadOverride: {replicas: 2}", problems: []string{"Retrying: not here"},
			when: all(settling, removing(ref{"PodDisruptionBudget", routerChild}), func(f *fixture) { f.rollOut(secondPod) },
				refused("PodDisruptionBudget", metav1.StatusReasonInvalid, byPolicy)),
		},
		{
			name: "that is refused still leaves a forbidden group", writes: []string{patch},
			problems: []string{"stalled NotPermitted", "stalled PodsRefused"},
			when: all(settled(prodRouter, routerSpec+", groups: [{name: guests}]"), func(f *fixture) { f.rollOut() },
				limiting(v1alpha1.AllowedMemberGroupsAnnotation, ""), passOf(routerKey), refused("Deployment", metav1.StatusReasonInvalid, byPolicy)),
		},
		{name: "loses its rollingUpdate before Recreate is applied", spec: recreate, writes: []string{patch, applyDeployment}, problems: rolling},
		{
			name: "and is not applied if that fails", spec: recreate, problems: []string{"Retrying: broken"},
			when: func(f *fixture) {
				f.childErrors = map[plan.ChildKey]error{{Kind: "Deployment", Name: routerChild, Patch: true}: errors.New("broken")}
			},
		},
		{
			name: "names the way out when a hostPort blocks its rollout", problems: []string{"Unschedulable: hostPort ... maxSurge to 0"},
			when: func(f *fixture) {
				settled(prodRouter, newImage)(f)
				get[*appsv1.Deployment](f, routerChild).Status.Replicas++
				f.addPod(secondPod, corev1.PodStatus{Conditions: []corev1.PodCondition{{
					Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable,
					Message: "0/1 nodes are available: 1 node(s) didn't have free ports for the requested pod ports.",
				}}})
			},
		},
	})
}
