package e2e_test

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/probe"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

func probeAddress(address string) netip.AddrPort {
	return netip.AddrPortFrom(netip.MustParseAddr(address), probe.Port)
}

// silence drops the operator's probes of the addresses, until the spec ends or end is called.
func silence(addresses ...string) (end func()) {
	GinkgoHelper()
	var ends []func() error
	for _, address := range addresses {
		ends = append(ends, testenv.Must(node.Silence(probeAddress(address))))
	}
	end = sync.OnceFunc(func() {
		for _, each := range ends {
			Expect(each()).To(Succeed())
		}
	})
	DeferCleanup(end)
	return end
}

// awaitProbes waits until the operator has connected to an address that many more times.
func awaitProbes(address string, count int) {
	GinkgoHelper()
	listener := testenv.Must(net.ListenTCP("tcp", net.TCPAddrFromAddrPort(probeAddress(address))))
	defer listener.Close()
	for range count {
		Expect(listener.SetDeadline(time.Now().Add(testenv.Timeout))).To(Succeed())
		Expect(testenv.Must(listener.Accept()).Close()).To(Succeed())
	}
}

var _ = Describe("A router on three nodes", Label("core"), Ordered, func() {
	var env *testenv.Env
	var pods []corev1.Pod
	deletions := func() faultproxy.Requests {
		return env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodDelete})
	}
	BeforeAll(func() {
		env = testenv.New(testenv.Options{Operator: testenv.WithoutPolls, Node: node.Options{Hosts: 3}})
		env.Declare("NetworkRouter", "prod", "")
		env.Router("prod").WaitReady()
		Eventually(env.Router("prod").Fetch).Should(HaveField("Status.ConnectedPeers", int32(3)))
		pods = env.RouterPods("prod")
	})
	BeforeEach(func() { awaitProbes(pods[2].Status.PodIP, 2) })

	It("deletes no peer while a NetworkPolicy hides a pod", func() {
		silence(pods[0].Status.PodIP)
		awaitProbes(pods[2].Status.PodIP, 7)
		Expect(deletions()).To(BeEmpty())
	})

	It("deletes no peer while the operator reaches only its own node", func() {
		end := silence(pods[0].Status.PodIP, pods[0].Status.HostIP, pods[1].Status.PodIP, pods[1].Status.HostIP)
		awaitProbes(pods[2].Status.PodIP, 7)
		end()
		awaitProbes(pods[2].Status.PodIP, 3)
		Expect(deletions()).To(BeEmpty())
		Expect(env.Router("prod").Events()).NotTo(testenv.HaveEvent(corev1.EventTypeWarning, v1alpha1.ReasonNodeLost))
	})

	It("deletes the peer of a lost node, which enrols again when the node is back", func() {
		lost, router := &pods[0], env.Router("prod")
		Expect(env.Node.Freeze(lost)).To(Succeed())
		end := silence(lost.Status.PodIP, lost.Status.HostIP)
		Expect(router.WaitWarning(v1alpha1.ReasonNodeLost)).To(And(ContainSubstring(lost.Name), ContainSubstring(lost.Spec.NodeName)))
		Eventually(testenv.ListIDs(env, env.NetBird.Peers())).Should(ConsistOf(node.PeerID(&pods[1]), node.PeerID(&pods[2])))
		Eventually(router.WaitReady).Should(HaveField("Status.ConnectedPeers", BeEquivalentTo(2)))
		Eventually(router.Events).Should(testenv.HaveEvent(corev1.EventTypeWarning, v1alpha1.ReasonNodeLost))
		Expect(testenv.Must(env.Operator.Metrics(env.Ctx)).Sum("netbird_operator_lost_peers_deleted_total", nil)).To(BeEquivalentTo(1))

		end()
		Expect(env.Node.Thaw(lost)).To(Succeed())
		Eventually(router.Fetch).Should(And(
			HaveField("Status.ConnectedPeers", int32(3)), HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition))))))
		Expect(deletions()).To(HaveLen(1))
	})
})

var _ = Describe("A router whose only node is lost", Label("core"), func() {
	It("is not Ready once its pod is not, and the plugin agrees, though NetBird shows the peer as connected", func() {
		env := testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		env.Expose("web")
		reader := env.PluginReader("reader", env.Namespace)
		users := []testenv.PluginUser{reader, env.PluginWithToken(reader)}
		Expect(users[1].Run("why", "web").Stdout).To(ContainSubstring("1 connected"))

		pod := &env.RouterPods("prod")[0]
		Expect(env.Node.Freeze(pod)).To(Succeed())
		// As the node controller does.
		env.Kubectl("patch", "pod/"+pod.Name, "--subresource=status", `-p={"status":{"conditions":[{"type":"Ready","status":"False"}]}}`)
		env.Router("prod").WaitReconciling(v1alpha1.ReasonNoConnectedPeers)
		Expect(env.Account().Peers).To(ConsistOf(HaveField("Connected", true)))
		for _, user := range users {
			Expect(user.Run("why", "web").Stdout).To(ContainSubstring("no routing peer is connected"))
		}
		Expect(env.Node.Thaw(pod)).To(Succeed())
		env.Router("prod").WaitReady()
	})
})
