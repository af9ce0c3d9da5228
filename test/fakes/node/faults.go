package node

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Selector picks the pods that a fault applies to. Nil picks none, and so ends the fault.
type Selector func(*corev1.Pod) bool

// AllPods picks every pod.
func AllPods(*corev1.Pod) bool { return true }

// WithImage picks the pods whose NetBird client, or else first container, has that image.
func WithImage(image string) Selector {
	return func(pod *corev1.Pod) bool { return mainContainer(pod).Image == image }
}

func (s Selector) matches(pod *corev1.Pod) bool { return s != nil && s(pod) }

type faults struct {
	imagePull, crashLoop Selector
}

func (n *Node) currentFaults() faults {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.faults
}

// FailImagePulls holds the selected pods in ImagePullBackOff, unless they have already started.
func (n *Node) FailImagePulls(pods Selector) {
	n.setFault(&n.faults.imagePull, pods)
}

// CrashLoop puts the selected pods, running ones too, in CrashLoopBackOff with their peers disconnected.
func (n *Node) CrashLoop(pods Selector) {
	n.setFault(&n.faults.crashLoop, pods)
}

func (n *Node) setFault(fault *Selector, pods Selector) {
	n.mu.Lock()
	defer n.mu.Unlock()
	*fault = pods
	for key := range n.sandboxes {
		n.queue.Add(key)
	}
}

// Disconnect cuts the pod off from NetBird. It stays ready, as the real client's probe does.
func (n *Node) Disconnect(ctx context.Context, pod *corev1.Pod) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.cutOff = true
		return n.setConnected(ctx, s, false)
	})
}

// Reconnect undoes Disconnect.
func (n *Node) Reconnect(ctx context.Context, pod *corev1.Pod) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.cutOff = false
		return n.setConnected(ctx, s, !n.currentFaults().crashLoop.matches(pod))
	})
}

// Kill removes the pod without its preStop hook. Its peer stays in NetBird, disconnected.
func (n *Node) Kill(ctx context.Context, pod *corev1.Pod) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.killed = true
		if err := n.setConnected(ctx, s, false); err != nil {
			return err
		}
		return n.remove(ctx, s)
	})
}

func (n *Node) withSandbox(pod *corev1.Pod, act func(*sandbox) error) error {
	key := client.ObjectKeyFromObject(pod)
	s := n.allSandboxes()[key]
	if s == nil {
		return fmt.Errorf("pod %s is not on this node", key)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := act(s); err != nil {
		return fmt.Errorf("pod %s: %w", key, err)
	}
	return nil
}
