package node

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// sandbox is what the node remembers of one pod.
type sandbox struct {
	key client.ObjectKey
	uid types.UID
	// ip is the pod's address, and hostIP its node's.
	ip, hostIP string

	// mu is held across requests, so that a test's knob never interleaves with a sync.
	mu        sync.Mutex
	pulled    bool
	killed    bool
	cutOff    bool
	frozen    bool
	peerID    string
	connected bool
	restarts  int32

	agent      *http.Server
	agentState AgentState
	report     atomic.Pointer[table.Report]
}

func (n *Node) sync(ctx context.Context, key client.ObjectKey) error {
	pod := n.cachedPod(key)
	if err := n.reap(ctx, key, pod); err != nil || pod == nil {
		return err
	}
	if pod.Spec.NodeName == "" {
		return n.kube.CoreV1().Pods(pod.Namespace).Bind(ctx, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
			Target:     corev1.ObjectReference{Kind: "Node", Name: n.nextHost()},
		}, metav1.CreateOptions{})
	}
	if n.hosts[pod.Spec.NodeName] == "" {
		return nil
	}
	s := n.sandboxFor(pod)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.killed, s.frozen:
		return nil
	case pod.DeletionTimestamp != nil:
		return n.terminate(ctx, pod, s)
	default:
		return n.run(ctx, pod, s)
	}
}

// reap forgets a pod that has gone. If it went without its preStop hook, its peer stays, disconnected.
func (n *Node) reap(ctx context.Context, key client.ObjectKey, current *corev1.Pod) error {
	n.mu.Lock()
	s := n.sandboxes[key]
	n.mu.Unlock()
	if s == nil || current != nil && current.UID == s.uid {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := n.setConnected(ctx, s, false); err != nil {
		return err
	}
	s.stopAgent()
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.sandboxes, key)
	return nil
}

func (n *Node) sandboxFor(pod *corev1.Pod) *sandbox {
	n.mu.Lock()
	defer n.mu.Unlock()
	key := client.ObjectKeyFromObject(pod)
	if n.sandboxes[key] == nil {
		s := &sandbox{key: key, uid: pod.UID, ip: pod.Status.PodIP, peerID: PeerID(pod), pulled: pod.Status.Phase == corev1.PodRunning}
		s.hostIP = cmp.Or(pod.Status.HostIP, n.hosts[pod.Spec.NodeName])
		if s.ip == "" {
			s.ip = n.addressFor(pod)
		}
		n.sandboxes[key] = s
	}
	return n.sandboxes[key]
}

func (n *Node) allSandboxes() map[client.ObjectKey]*sandbox {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.sandboxes)
}

// run starts the pod's containers and reports how that went. An error asks for another try.
func (n *Node) run(ctx context.Context, pod *corev1.Pod, s *sandbox) error {
	waiting := n.startContainers(ctx, pod, s)
	if err := n.setConnected(ctx, s, waiting == nil && !s.cutOff); err != nil {
		return err
	}
	n.serveAgent(ctx, pod, s)
	updated := pod.DeepCopy()
	report(updated, s, waiting, n.options.RealTime)
	if !equality.Semantic.DeepEqual(pod.Status, updated.Status) {
		if _, err := n.kube.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, updated, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	if waiting != nil {
		return fmt.Errorf("%s: %s", waiting.Reason, waiting.Message)
	}
	return nil
}

// startContainers returns what the pod is waiting for, or nil if it runs.
func (n *Node) startContainers(ctx context.Context, pod *corev1.Pod, s *sandbox) *corev1.ContainerStateWaiting {
	faults := n.currentFaults()
	if !s.pulled && faults.imagePull.matches(pod) {
		return &corev1.ContainerStateWaiting{
			Reason:  ReasonImagePullBackOff,
			Message: fmt.Sprintf("Back-off pulling image %q", mainContainer(pod).Image),
		}
	}
	s.pulled = true
	switch {
	case faults.crashLoop.matches(pod):
		return crashLoop(pod)
	case isReverseProxy(pod):
		return n.connectProxy(ctx, pod, s)
	case mainContainer(pod).Name != clientContainer || s.peerID != "":
		return nil
	default:
		return n.enrol(ctx, pod, s)
	}
}

func (n *Node) terminate(ctx context.Context, pod *corev1.Pod, s *sandbox) error {
	hooks, grace := mainContainer(pod).Lifecycle, pod.DeletionGracePeriodSeconds
	if hooks != nil && hooks.PreStop != nil && grace != nil && *grace > 0 && s.connected {
		n.deregister(ctx, s)
	}
	if err := n.setConnected(ctx, s, false); err != nil {
		return err
	}
	return n.remove(ctx, s)
}

func (n *Node) remove(ctx context.Context, s *sandbox) error {
	return client.IgnoreNotFound(n.kube.CoreV1().Pods(s.key.Namespace).Delete(ctx, s.key.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      &metav1.Preconditions{UID: &s.uid},
	}))
}
