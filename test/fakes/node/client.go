package node

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Hostname is the name of the pod's peer: a literal NB_HOSTNAME, or the name that the kubelet gives its host.
func Hostname(pod *corev1.Pod) string {
	if hostname := variableOf(pod, "NB_HOSTNAME").Value; hostname != "" {
		return hostname
	}
	if pod.Spec.Hostname != "" {
		return pod.Spec.Hostname
	}
	return strings.TrimRight(pod.Name[:min(len(pod.Name), validation.DNS1123LabelMaxLength)], "-.")
}

// enrol starts the client. It returns what the container is waiting for, or nil once it has a peer.
func (n *Node) enrol(ctx context.Context, pod *corev1.Pod, s *sandbox) *corev1.ContainerStateWaiting {
	key, err := n.resolve(ctx, pod, "NB_SETUP_KEY")
	if err != nil {
		return &corev1.ContainerStateWaiting{Reason: ReasonConfigError, Message: err.Error()}
	}
	peer, err := n.netbird.Enroll(ctx, key, Hostname(pod))
	if err != nil {
		return crashLoop(pod)
	}
	s.peerID = peer.ID
	return nil
}

func variableOf(pod *corev1.Pod, name string) (variable corev1.EnvVar) {
	for _, candidate := range mainContainer(pod).Env {
		if candidate.Name == name {
			variable = candidate
		}
	}
	return variable
}

// resolve returns a variable's value, failing in the kubelet's words.
func (n *Node) resolve(ctx context.Context, pod *corev1.Pod, name string) (string, error) {
	variable := variableOf(pod, name)
	if variable.ValueFrom == nil || variable.ValueFrom.SecretKeyRef == nil {
		return variable.Value, nil
	}
	ref := variable.ValueFrom.SecretKeyRef
	secret, err := n.kube.CoreV1().Secrets(pod.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", fmt.Errorf("secret %q not found", ref.Name)
	}
	if err != nil {
		return "", err
	}
	key, found := secret.Data[ref.Key]
	if !found {
		return "", fmt.Errorf("couldn't find key %s in Secret %s/%s", ref.Key, pod.Namespace, ref.Name)
	}
	return string(key), nil
}

func (n *Node) setConnected(ctx context.Context, s *sandbox, connected bool) error {
	if s.peerID == "" && !connected {
		return n.disconnectProxy(ctx, s)
	}
	if s.peerID == "" || s.connected == connected {
		return nil
	}
	// A peer that was deleted is the liveness check's business.
	if err := n.netbird.SetConnected(ctx, s.peerID, connected); err != nil && !netbirdserver.HasStatus(err, http.StatusNotFound) {
		return err
	}
	s.connected = connected
	return nil
}

// deregister is the preStop hook. As with the real one, a failure does not keep the pod.
func (n *Node) deregister(ctx context.Context, s *sandbox) {
	if err := n.netbird.DeletePeer(ctx, s.peerID); err == nil {
		s.peerID, s.connected = "", false
	}
}

func (n *Node) pollLiveness(ctx context.Context) {
	// A failed listing is made up for by the next.
	wait.UntilWithContext(ctx, func(ctx context.Context) { _ = n.CheckLiveness(ctx) }, time.Second)
}

// CheckLiveness restarts each client whose peer was deleted, as its probe would. It then enrols again.
func (n *Node) CheckLiveness(ctx context.Context) error {
	// The pods are read first, so that a peer enrolled after the listing is not taken for deleted.
	unseen := map[string]*sandbox{}
	for _, s := range n.allSandboxes() {
		s.mu.Lock()
		if s.peerID != "" && !s.cutOff && !s.frozen {
			unseen[s.peerID] = s
		}
		s.mu.Unlock()
	}
	if len(unseen) == 0 {
		return nil
	}
	peers, err := n.netbird.Peers().List(ctx)
	if err != nil {
		return fmt.Errorf("list the peers: %w", err)
	}
	for _, peer := range peers {
		delete(unseen, peer.ID)
	}
	for peerID, s := range unseen {
		s.mu.Lock()
		if s.peerID == peerID {
			s.peerID, s.connected = "", false
			s.restarts++
			n.queue.Add(s.key)
		}
		s.mu.Unlock()
	}
	return nil
}
