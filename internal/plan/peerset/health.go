package peerset

import (
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// judge returns what keeps the pods from routing.
func (s *Planner) judge(connected int32, rolledOut bool) error {
	deployment := s.Observed.Deployment
	cause := s.Diagnose()
	if cutOff := s.whoIsCutOff(); cutOff != nil && (connected == 0 || !rolledOut) {
		return cutOff
	} else if cutOff != nil {
		s.p.Result.Warnings = append(s.p.Result.Warnings, cutOff)
	}
	if (!rolledOut || connected == 0) && cause != nil {
		return cause
	}
	if !rolledOut {
		return problem.Progressing(v1alpha1.ReasonRollingOut, "waiting for Deployment %s to roll out", s.Name)
	}
	if connected == 0 && !slices.ContainsFunc(s.Observed.Pods, func(pod corev1.Pod) bool { return IsReady(&pod) }) {
		return problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "none of the pods of Deployment %s is ready", s.Name).WithFix("Check their nodes, events and logs")
	}
	if connected == 0 {
		return problem.Waiting(v1alpha1.ReasonNoConnectedPeers, "NetBird shows none of the pods as connected").
			WithFix("Check their logs, and that they can reach %s. If they are connected and not in their own group, restart Deployment %s", s.p.Settings.Workload.ManagementURL, s.Name)
	}
	wanted := *deployment.Spec.Replicas
	s.p.Succeed(v1alpha1.ReasonReconciled, "%d of %d peers connected", connected, wanted)
	if connected < wanted {
		s.p.Warn(v1alpha1.ReasonDegraded, "only %d of %d peers are connected", connected, wanted)
		if cause != nil {
			s.p.Warn(cause.Reason, "%s", cause.Message)
		}
	}
	return nil
}

// Diagnose returns why pods do not start, or nil.
func (s *Planner) Diagnose() *problem.Problem {
	return adviceFor(s.Observed.Names).diagnose(s.Observed.Deployment, s.Observed.Pods)
}

func IsRolledOut(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	return deployment.Spec.Replicas != nil && status.ObservedGeneration >= deployment.Generation &&
		status.UpdatedReplicas == *deployment.Spec.Replicas && status.Replicas == status.UpdatedReplicas && status.AvailableReplicas == status.Replicas
}

// advice is what a message may tell the owner of a set to edit.
type advice struct {
	override string
	hasMode  bool
}

func adviceFor(set names.PeerSet) advice {
	if set.App == names.EgressApp {
		return advice{override: "the router's spec.egress.workloadOverride"}
	}
	return advice{override: "spec.workloadOverride", hasMode: set.App == names.RouterApp}
}

func (a advice) diagnose(deployment *appsv1.Deployment, pods []corev1.Pod) *problem.Problem {
	var cause *problem.Problem
	for i := range pods {
		if cause == nil && !plan.IsDeleting(&pods[i]) {
			cause = a.diagnosePod(&pods[i])
		}
	}
	if deployment.Status.ObservedGeneration < deployment.Generation {
		return cause
	}
	for _, condition := range deployment.Status.Conditions {
		switch {
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue && condition.Reason == "FailedCreate":
			return a.diagnoseRefusal(condition.Message)
		case condition.Reason == "ProgressDeadlineExceeded" && cause != nil:
			cause.Stalled = true
		case condition.Reason == "ProgressDeadlineExceeded":
			cause = problem.Stalled(v1alpha1.ReasonRolloutStuck, "the pods of Deployment %s do not become ready", deployment.Name).WithFix("Check their logs and events")
		}
	}
	return cause
}

// refusedPod is the start of a refusal, with a pod name that differs on every attempt.
var refusedPod = regexp.MustCompile(`^(pods|Pod) "[^"]*" is \w+: `)

func (a advice) diagnoseRefusal(message string) *problem.Problem {
	message = refusedPod.ReplaceAllString(message, "")
	switch {
	case strings.Contains(message, "PodSecurity"), strings.Contains(message, "security context constraint"):
		fix := "Let"
		if a.hasMode {
			fix = "Set spec.mode to Rootless, or let"
		}
		return problem.Stalled(v1alpha1.ReasonPodSecurityRefused, "Pod Security refuses the pods").WithFix("%s the namespace run privileged pods: %s", fix, message)
	case plan.NamesAdmissionPolicy(message):
		return a.deniedByPolicy(message)
	case strings.Contains(message, "quota"):
		return problem.Stalled(v1alpha1.ReasonQuotaExceeded, "a ResourceQuota refuses the pods").
			WithFix("Raise it, or change their resources or replicas in %s: %s", a.override, message)
	default:
		return problem.Waiting(v1alpha1.ReasonPodsRefused, "the API server refuses the pods: %s", message)
	}
}

// diagnosePod leaves out the kubelet's messages where they hold back-off times.
func (a advice) diagnosePod(pod *corev1.Pod) *problem.Problem {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return a.diagnoseUnschedulable(pod.Name, condition.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		var waiting corev1.ContainerStateWaiting
		if container.State.Waiting != nil {
			waiting = *container.State.Waiting
		}
		switch {
		case slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, waiting.Reason):
			return problem.Waiting(v1alpha1.ReasonImagePullFailed, "pod %s cannot pull image %s", pod.Name, container.Image).
				WithFix("Check the image's name and the imagePullSecrets")
		case waiting.Reason == "CreateContainerConfigError", waiting.Reason == "CreateContainerError":
			return problem.Waiting(v1alpha1.ReasonContainerNotCreated, "container %s of pod %s cannot be created: %s", container.Name, pod.Name, waiting.Message)
		case container.Name == workload.AgentContainer && container.State.Running != nil:
		case waiting.Reason == "CrashLoopBackOff", !container.Ready && container.RestartCount > 1:
			return problem.Waiting(v1alpha1.ReasonCrashLoop, "container %s of pod %s keeps exiting", container.Name, pod.Name).
				WithFix("See kubectl logs --previous -n %s %s -c %s", pod.Namespace, pod.Name, container.Name)
		}
	}
	return nil
}

func (a advice) diagnoseUnschedulable(pod, message string) *problem.Problem {
	if strings.Contains(message, "free ports") {
		return problem.Waiting(v1alpha1.ReasonUnschedulable, "pod %s fits no node, because its hostPort is taken", pod).
			WithFix("Run at most one pod a node, and set %s.strategy.rollingUpdate.maxSurge to 0 so that an old pod goes first: %s", a.override, message)
	}
	return problem.Waiting(v1alpha1.ReasonUnschedulable, "pod %s fits no node: %s", pod, message)
}
