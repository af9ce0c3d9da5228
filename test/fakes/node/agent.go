package node

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// serveAgent answers the operator as an agent that has the table which its pod was last told of. It enforces nothing.
func (n *Node) serveAgent(ctx context.Context, pod *corev1.Pod, s *sandbox) {
	ip, _ := netip.ParseAddr(s.ip)
	if s.agent != nil || !ip.IsLoopback() || !slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == agentContainer }) {
		return
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", netip.AddrPortFrom(ip, table.Port).String())
	if err != nil {
		// The router will warn of it.
		return
	}
	s.agent = &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		report := ptr.Deref(s.report.Load(), table.Report{})
		if current := n.cachedPod(s.key); current != nil && report.Table == "" {
			report.Table, _, _ = strings.Cut(current.Annotations[tableAnnotation], "-")
		}
		_ = json.NewEncoder(w).Encode(report)
	})}
	go func() { _ = s.agent.Serve(listener) }()
}

func (s *sandbox) stopAgent() {
	if s.agent != nil {
		_ = s.agent.Close()
	}
}

const (
	agentContainer  = "router-agent"
	tableAnnotation = "netbird.io/table"
)

// AgentState is what the kubelet sees of a pod's agent.
type AgentState int

const (
	AgentReady AgentState = iota
	// AgentCutOff runs, and fails its probe.
	AgentCutOff
	AgentCrashing
)

func (n *Node) SetAgent(pod *corev1.Pod, state AgentState) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.agentState = state
		n.queue.Add(s.key)
		return nil
	})
}

// SetAgentReport replaces what the pod's agent tells the operator. Without a table, it has the newest.
func (n *Node) SetAgentReport(pod *corev1.Pod, report table.Report) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.report.Store(&report)
		return nil
	})
}

func reportAgent(status *corev1.ContainerStatus, state AgentState) {
	if status.Ready = state == AgentReady; state == AgentCrashing {
		status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: ReasonCrashLoopBackOff}}
	}
}
