package controller

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// reportPods fills in the counts, and returns what keeps the router from routing. Current says
// that the Deployment, as it was read, is the one that is wanted.
func (r *routerPass) reportPods(ctx context.Context, deployment *appsv1.Deployment, current bool) error {
	pods, err := r.pods(ctx)
	if err != nil {
		return err
	}
	status := &r.router.Status
	status.Replicas, status.ReadyReplicas = deployment.Status.Replicas, deployment.Status.ReadyReplicas
	status.Selector = labels.Set(names.RouterSelector(r.router.Name)).String()
	// Remembered, so that losing a pod later is not mistaken for a rollout.
	revision := deployment.Annotations[appliedAnnotation]
	if current && isRolledOut(deployment) {
		status.RolledOut = revision
	}

	found, peersErr := r.observePeers(ctx, pods)
	if peersErr == nil {
		status.Peers, status.ConnectedPeers = found.peers, found.connected
		peersErr = housekeeping(r.deleteStalePeers(ctx, found.podless))
	} else if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return !readySince(&pod).IsZero() }) {
		// Kubernetes alone can tell that much.
		status.Peers, status.ConnectedPeers = callRoll(r.router.Name, pods, nil).peers, 0
	}
	return errors.Join(r.judgePods(deployment, pods, current && status.RolledOut == revision), peersErr)
}

// housekeeping keeps a failure to tidy up from making a working router unready.
func housekeeping(err error) error {
	if netbird.ClassOf(err) == netbird.Unclassified {
		return err
	}
	problem := explain(err)
	problem.Inconclusive = true
	return problem
}

func (r *routerPass) judgePods(deployment *appsv1.Deployment, pods []corev1.Pod, rolledOut bool) error {
	connected, cause := r.router.Status.ConnectedPeers, diagnose(deployment, pods)
	if (!rolledOut || connected == 0) && cause != nil {
		return cause
	}
	if !rolledOut {
		return lifecycle.Progressing(v1alpha1.ReasonRollingOut, "waiting for Deployment %s to roll out", r.childName)
	}
	if connected == 0 {
		return lifecycle.Waiting(v1alpha1.ReasonNoConnectedPeers,
			"NetBird shows none of the pods as connected. Check their logs, and that they can reach %s. "+
				"If their peers were taken out of the router's group, restart Deployment %s", r.Workload.ManagementURL, r.childName)
	}
	wanted := *deployment.Spec.Replicas
	r.Succeed(v1alpha1.ReasonReconciled, "%d of %d peers connected", connected, wanted)
	if connected < wanted {
		r.Warn(v1alpha1.ReasonDegraded, "only %d of %d peers are connected", connected, wanted)
		if cause != nil {
			r.Warn(cause.Reason, "%s", cause.Message)
		}
	}
	return nil
}

func isRolledOut(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	return deployment.Spec.Replicas != nil && status.ObservedGeneration >= deployment.Generation &&
		status.UpdatedReplicas == *deployment.Spec.Replicas && status.Replicas == status.UpdatedReplicas && status.AvailableReplicas == status.Replicas
}

// diagnose returns why pods do not start, or nil.
func diagnose(deployment *appsv1.Deployment, pods []corev1.Pod) *lifecycle.Problem {
	var cause *lifecycle.Problem
	for i := range pods {
		if cause == nil && !isDeleting(&pods[i]) {
			cause = diagnosePod(&pods[i])
		}
	}
	if deployment.Status.ObservedGeneration < deployment.Generation {
		return cause
	}
	for _, condition := range deployment.Status.Conditions {
		switch {
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue && condition.Reason == "FailedCreate":
			return diagnoseRefusal(condition.Message)
		case condition.Reason == "ProgressDeadlineExceeded" && cause != nil:
			cause.Stalled = true
		case condition.Reason == "ProgressDeadlineExceeded":
			cause = lifecycle.Stalled(v1alpha1.ReasonRolloutStuck, "the pods of Deployment %s do not become ready. Check their logs and events", deployment.Name)
		}
	}
	return cause
}

// refusedPod is the start of a refusal, with a pod name that differs on every attempt.
var refusedPod = regexp.MustCompile(`^(pods|Pod) "[^"]*" is \w+: `)

func diagnoseRefusal(message string) *lifecycle.Problem {
	message = refusedPod.ReplaceAllString(message, "")
	switch {
	case strings.Contains(message, "PodSecurity"), strings.Contains(message, "security context constraint"):
		return lifecycle.Stalled(v1alpha1.ReasonPodSecurityRefused,
			"Pod Security refuses the pods. Set spec.mode to Rootless, or let the namespace run privileged pods: %s", message)
	case strings.Contains(message, "quota"):
		return lifecycle.Stalled(v1alpha1.ReasonQuotaExceeded,
			"a ResourceQuota refuses the pods. Raise it, or change their resources or replicas in spec.workloadOverride: %s", message)
	default:
		return lifecycle.Waiting(v1alpha1.ReasonPodsRefused, "the API server refuses the pods: %s", message)
	}
}

// diagnosePod leaves out the kubelet's messages where they hold back-off times.
func diagnosePod(pod *corev1.Pod) *lifecycle.Problem {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return lifecycle.Waiting(v1alpha1.ReasonUnschedulable, "pod %s fits no node: %s", pod.Name, condition.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		var waiting corev1.ContainerStateWaiting
		if container.State.Waiting != nil {
			waiting = *container.State.Waiting
		}
		switch {
		case slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, waiting.Reason):
			return lifecycle.Waiting(v1alpha1.ReasonImagePullFailed,
				"pod %s cannot pull image %s. Check the image's name and the imagePullSecrets", pod.Name, container.Image)
		case waiting.Reason == "CreateContainerConfigError", waiting.Reason == "CreateContainerError":
			return lifecycle.Waiting(v1alpha1.ReasonContainerNotCreated, "container %s of pod %s cannot be created: %s", container.Name, pod.Name, waiting.Message)
		case waiting.Reason == "CrashLoopBackOff", !container.Ready && container.RestartCount > 1:
			return lifecycle.Waiting(v1alpha1.ReasonCrashLoop, "container %s of pod %s keeps exiting. See kubectl logs --previous -n %s %s -c %s",
				container.Name, pod.Name, pod.Namespace, pod.Name, container.Name)
		}
	}
	return nil
}
