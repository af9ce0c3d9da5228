package node

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kubelet's reasons for a waiting container.
const (
	ReasonImagePullBackOff = "ImagePullBackOff"
	ReasonConfigError      = "CreateContainerConfigError"
	ReasonCrashLoopBackOff = "CrashLoopBackOff"
)

const (
	clientContainer = "netbird"
	// The client's container id holds its peer's id, which is how a later node adopts the pod.
	peerIDPrefix = "stand-in-peer://"
)

// PeerID returns the id of the peer that the pod has enrolled as, or "" if it has none.
func PeerID(pod *corev1.Pod) string {
	for _, status := range pod.Status.ContainerStatuses {
		if id, found := strings.CutPrefix(status.ContainerID, peerIDPrefix); found {
			return id
		}
	}
	return ""
}

// mainContainer is the one that faults apply to: the NetBird client if there is one.
func mainContainer(pod *corev1.Pod) corev1.Container {
	isClient := func(c corev1.Container) bool { return c.Name == clientContainer }
	return pod.Spec.Containers[max(0, slices.IndexFunc(pod.Spec.Containers, isClient))]
}

func crashLoop(pod *corev1.Pod) *corev1.ContainerStateWaiting {
	return &corev1.ContainerStateWaiting{
		Reason:  ReasonCrashLoopBackOff,
		Message: fmt.Sprintf("back-off 10s restarting failed container=%s pod=%s_%s(%s)", mainContainer(pod).Name, pod.Name, pod.Namespace, pod.UID),
	}
}

// report fills in the pod's status. For an unchanged sandbox it changes nothing.
func report(pod *corev1.Pod, s *sandbox, waiting *corev1.ContainerStateWaiting, realTime bool) {
	status := &pod.Status
	status.StartTime = &pod.CreationTimestamp
	status.PodIP, status.PodIPs = s.ip, []corev1.PodIP{{IP: s.ip}}
	status.HostIP, status.HostIPs = s.hostIP, []corev1.HostIP{{IP: s.hostIP}}
	if waiting == nil || waiting.Reason == ReasonCrashLoopBackOff {
		status.Phase = corev1.PodRunning
	}

	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for _, container := range pod.Spec.InitContainers {
		status.InitContainerStatuses = append(status.InitContainerStatuses, initStatus(pod, container))
	}
	for _, container := range pod.Spec.Containers {
		containerStatus := runningStatus(pod, container)
		if container.Name == mainContainer(pod).Name {
			reportMain(&containerStatus, s, waiting)
		} else if container.Name == agentContainer {
			reportAgent(&containerStatus, s.agentState)
		}
		status.ContainerStatuses = append(status.ContainerStatuses, containerStatus)
	}

	since := time.Now()
	ready := waiting == nil && s.agentState == AgentReady
	if ready && !realTime {
		since = since.Add(-time.Hour)
	}
	setCondition(status, corev1.PodInitialized, true, since)
	setCondition(status, corev1.ContainersReady, ready, since)
	setCondition(status, corev1.PodReady, ready, since)
}

func runningStatus(pod *corev1.Pod, container corev1.Container) corev1.ContainerStatus {
	return corev1.ContainerStatus{
		Name: container.Name, Image: container.Image, Ready: true, Started: new(true),
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}},
	}
}

func initStatus(pod *corev1.Pod, container corev1.Container) corev1.ContainerStatus {
	status := runningStatus(pod, container)
	if isSidecar := container.RestartPolicy != nil; !isSidecar {
		status.Started = new(false)
		status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed"}}
	}
	return status
}

func reportMain(status *corev1.ContainerStatus, s *sandbox, waiting *corev1.ContainerStateWaiting) {
	status.RestartCount = s.restarts
	if s.peerID != "" {
		status.ContainerID = peerIDPrefix + s.peerID
	}
	if waiting == nil {
		return
	}
	status.Ready, status.Started = false, new(false)
	status.State = corev1.ContainerState{Waiting: waiting}
	if waiting.Reason == ReasonCrashLoopBackOff {
		status.RestartCount++
		status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error"}
	}
}

func setCondition(status *corev1.PodStatus, kind corev1.PodConditionType, holds bool, since time.Time) {
	condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(since)}
	if !holds {
		condition.Status, condition.Reason = corev1.ConditionFalse, "ContainersNotReady"
	}
	switch i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); {
	case i < 0:
		status.Conditions = append(status.Conditions, condition)
	case status.Conditions[i].Status != condition.Status:
		status.Conditions[i] = condition
	}
}
