package node_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

// minReadySeconds is beyond the tests' patience, so only a back-dated pod becomes available.
const routers = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: router}
spec:
  replicas: %d
  minReadySeconds: 500
  selector: {matchLabels: {app: router}}
  template:
    metadata: {labels: {app: router}}
    spec:
      containers:
        - name: netbird
          image: netbird
          env: [{name: NB_SETUP_KEY, valueFrom: {secretKeyRef: {name: key, key: key}}}]
          lifecycle: {preStop: {exec: {command: [netbird, deregister]}}}`

var connected, disconnected = HaveField("Connected", true), HaveField("Connected", false)

func TestHostname(t *testing.T) {
	g := NewWithT(t)
	stem := strings.Repeat("a", 61)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: stem + "--tail"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "netbird"}}}}
	g.Expect(node.Hostname(pod)).To(Equal(stem))
	pod.Spec.Hostname = "chosen"
	g.Expect(node.Hostname(pod)).To(Equal("chosen"))
	pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "NB_HOSTNAME", Value: "gateway"}}
	g.Expect(node.Hostname(pod)).To(Equal("gateway"))
}

func TestNode(t *testing.T) {
	g := NewWithT(t)
	c, err := cluster.Start(t.Context(), cluster.Options{SkipCRDs: true})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(c.Stop()).To(Succeed()) })

	for name, story := range map[string]func(*scene){
		"start-up":  recoversFromEachCauseOfWaiting,
		"endings":   deregistersUnlessKilled,
		"outages":   followsOutages,
		"many-pods": runsManyPods,
	} {
		t.Run(name, func(t *testing.T) { story(newScene(t, c, name)) })
	}
}

func recoversFromEachCauseOfWaiting(s *scene) {
	s.node.FailImagePulls(node.WithImage("netbird"))
	s.apply(routers, 1)
	s.Eventually(s.waitingReasons).Should(ConsistOf(node.ReasonImagePullBackOff))
	s.node.FailImagePulls(nil)
	s.Eventually(s.waitingReasons).Should(ConsistOf(node.ReasonConfigError))
	s.storeKey("not-a-key")
	s.Eventually(s.waitingReasons).Should(ConsistOf(node.ReasonCrashLoopBackOff))

	pod := s.runRouters(1)[0]
	s.Expect(s.peers()).To(ConsistOf(And(connected, HaveField("Name", pod.Name), HaveField("ID", node.PeerID(&pod)))))

	s.node.CrashLoop(node.AllPods)
	s.Eventually(s.waitingReasons).Should(ConsistOf(node.ReasonCrashLoopBackOff))
	s.Expect(s.peers()).To(ConsistOf(disconnected))
	s.node.CrashLoop(nil)
	s.Eventually(s.peers).Should(ConsistOf(connected))
}

func deregistersUnlessKilled(s *scene) {
	killed := s.runRouters(3)[0]
	s.Expect(s.node.Kill(s.ctx, &killed)).To(Succeed())
	s.Eventually(s.peers).Should(ConsistOf(connected, connected, connected, disconnected))

	s.apply(routers, 0)
	s.Eventually(s.pods).Should(BeEmpty())
	s.Expect(s.peers()).To(ConsistOf(HaveField("ID", node.PeerID(&killed))))
}

func followsOutages(s *scene) {
	pod := s.runRouters(1)[0]
	s.Expect(s.node.Disconnect(s.ctx, &pod)).To(Succeed())
	s.Expect(s.peers()).To(ConsistOf(disconnected))
	s.Expect(s.node.Reconnect(s.ctx, &pod)).To(Succeed())
	s.Expect(s.peers()).To(ConsistOf(connected))

	s.Expect(s.node.PowerOff(s.ctx)).To(Succeed())
	s.Expect(s.peers()).To(ConsistOf(disconnected))
	s.startNode()
	s.Eventually(s.peers).Should(ConsistOf(And(connected, HaveField("ID", node.PeerID(&pod)))))

	s.Expect(s.server.DeletePeer(s.ctx, node.PeerID(&pod))).To(Succeed())
	s.Eventually(s.peers).Should(ConsistOf(connected))
	s.node.Stop()
	s.Expect(s.peers()).To(ConsistOf(connected))
}

func runsManyPods(s *scene) {
	s.apply("{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: web, image: web}]}}", "plain")
	s.runRouters(300)
	s.Expect(s.peers()).To(And(HaveLen(300), HaveEach(connected)))
	s.Expect(s.pods()).To(And(HaveLen(301), HaveEach(HaveField("Status.HostIP", HavePrefix("127.")))))
	s.Expect(s.pods()).To(HaveEach(Or(
		And(HaveField("Name", "plain"), HaveField("Status.PodIP", HavePrefix("10.244."))),
		And(HaveField("Name", HavePrefix("router-")), HaveField("Status.PodIP", HavePrefix("127."))))))
}

// scene is a namespace with a node and a NetBird server of its own.
type scene struct {
	*WithT
	t         *testing.T
	ctx       context.Context
	cluster   *cluster.Cluster
	namespace string
	server    *netbirdserver.Server
	node      *node.Node
}

func newScene(t *testing.T, c *cluster.Cluster, namespace string) *scene {
	s := &scene{WithT: NewWithT(t), t: t, ctx: t.Context(), cluster: c, namespace: namespace}
	s.SetDefaultEventuallyTimeout(2 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	s.Expect(c.CreateNamespace(s.ctx, namespace)).To(Succeed())
	var err error
	s.server, err = netbirdserver.Start(s.ctx, netbirdserver.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(s.server.Stop)
	s.startNode()
	return s
}

func (s *scene) startNode() {
	var err error
	s.node, err = node.Start(s.ctx, s.cluster.Clientset, s.server, node.Options{Namespaces: []string{s.namespace}})
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(s.node.Stop)
}

func (s *scene) apply(format string, args ...any) {
	s.Expect(s.cluster.Apply(s.ctx, s.namespace, fmt.Sprintf(format, args...))).To(HaveLen(1))
}

func (s *scene) storeKey(key string) {
	s.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: %q}}", key)
}

func (s *scene) runRouters(replicas int32) []corev1.Pod {
	key, err := s.server.SetupKeys().Create(s.ctx, netbirdserver.SetupKey{Name: "routers", Type: netbirdserver.KeyReusable})
	s.Expect(err).NotTo(HaveOccurred())
	s.storeKey(key.Key)
	s.apply(routers, replicas)
	s.Eventually(func() (int32, error) {
		var deployment appsv1.Deployment
		err := s.cluster.Client.Get(s.ctx, client.ObjectKey{Namespace: s.namespace, Name: "router"}, &deployment)
		return deployment.Status.AvailableReplicas, err
	}).Should(Equal(replicas))
	return s.pods()
}

func (s *scene) pods() []corev1.Pod {
	var pods corev1.PodList
	s.Expect(s.cluster.Client.List(s.ctx, &pods, client.InNamespace(s.namespace))).To(Succeed())
	return pods.Items
}

func (s *scene) waitingReasons() (reasons []string) {
	for _, pod := range s.pods() {
		for _, status := range pod.Status.ContainerStatuses {
			if status.State.Waiting != nil {
				reasons = append(reasons, status.State.Waiting.Reason)
			}
		}
	}
	return reasons
}

func (s *scene) peers() ([]netbirdserver.Peer, error) { return s.server.Peers().List(s.ctx) }
