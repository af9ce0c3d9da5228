//go:build real

package real_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = DescribeTableSubtree("The agent tells what does not work, in", Ordered, ContinueOnFailure, func(router routerSpec, _ firewall) {
	var (
		s      site
		dev    *testbed.Laptop
		webIPs []string
	)
	BeforeAll(func() {
		s, dev = newSiteWith(router), bed.StartLaptop(testbed.LaptopOptions{GroupID: groupIDs["devs"], Relayed: true})
		webIPs = s.exposeBoth("web", webAccess)
	})
	BeforeEach(func() { expectPages(dev.Host, 80, webIPs...) })
	JustAfterEach(s.reportIfFailed)
	warnings := func() []v1alpha1.Warning { return s.Router("prod").Get().Status.Warnings }
	warning := func(reason, text string) OmegaMatcher {
		return ContainElement(And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(text))))
	}

	It("a resource whose connections get no answer, and a laptop that is relayed", func() {
		ips, node := s.exposeBoth("mute", pageAccess), bed.Nodes[s.RouterPods("prod")[0].Spec.NodeName]
		expectPages(dev.Host, 80, ips...)
		s.expectWhy(0, "mute", "--group=devs")
		node.Drop("--destination", ips[0])
		node.DropIPv6("--destination", ips[1])
		for _, ip := range ips {
			Expect(dev.Get(at(ip, 80))).Error().To(HaveOccurred())
			Eventually(s.Resource("mute").Get).Should(HaveField("Status.Warnings", warning(v1alpha1.ReasonNoAnswer, ip)))
		}
		Expect(s.plugin().Run("why", "-n", s.Namespace, "mute", "--group=devs").Stdout).To(MatchRegexp(`answer +.*got no answer`))
		Expect(s.Resource("web").Get().Status.Warnings).To(BeEmpty())
		Expect(s.askAgent("/metrics")).To(MatchRegexp(`netbird_router_unanswered_total{resource="[^"]*/mute"} 1\n`))
		node.StopDropping()
		expectPages(dev.Host, 80, ips...)
		Eventually(s.Resource("mute").Get).Should(HaveField("Status.Warnings", BeEmpty()))

		Eventually(func() string { return s.plugin().Run("status", "-n", s.Namespace).Stdout }).Should(ContainSubstring("relayed, and so slower: " + dev.Name))
		Expect(s.plugin().Run("why", "-n", s.Namespace, "web", "--peer="+dev.Name).Stdout).To(ContainSubstring("through a relay"))
		Expect(s.askAgent("/metrics")).To(ContainSubstring(`netbird_router_peers{connection="relayed"} 1`))
	})

	It("an agent that is killed, while traffic goes on. Its next run ends what was revoked meanwhile", func() {
		ips, pod := s.exposeBoth("db", pageAccess), s.pod(s.RouterPods("prod")[0].Name)
		s.allowEcho("today", devs, "db", "")
		ending, others := openFlows(dev, ips), openFlows(dev, webIPs)
		s.waitForTable(HaveField("Grants", ContainElement(HaveField("Policy", HaveSuffix("/today")))))
		// The kubelet waits before a second restart.
		for restarts := range 2 {
			Eventually(pod.Get).Should(HaveField("Status.ContainerStatuses", ContainElement(And(HaveField("Name", workload.AgentContainer), HaveField("RestartCount", BeEquivalentTo(restarts))))))
			s.agent().Kill()
		}
		Eventually(warnings).Should(warning(v1alpha1.ReasonAgentNotRunning, pod.Key.Name))
		s.Policy("today").DeleteAndWait()
		s.Router("prod").WaitReady()
		expectPages(dev.Host, 80, webIPs...)
		ending.expectEnded("a deletion while the agent was down", time.Now())
		others.expectOpen()
		Eventually(warnings).Should(BeEmpty())
		Expect(pod.Get().Status.ContainerStatuses).To(ContainElement(And(HaveField("Name", workload.ClientContainer), HaveField("RestartCount", BeZero()))))
	})

	It("an agent that has no table, or cannot start, while traffic goes on", func() {
		// Someone else's Secret has the table's name.
		s.tableSecret().Edit(func(secret *corev1.Secret) {
			secret.Data, secret.OwnerReferences = nil, []metav1.OwnerReference{*metav1.NewControllerRef(s.pod("web").Get(), corev1.SchemeGroupVersion.WithKind("Pod"))}
		})
		s.Kubectl("delete", "pod", s.RouterPods("prod")[0].Name)
		s.waitForPeers(1)
		Expect(s.askAgent("/metrics")).To(ContainSubstring("netbird_router_has_table 0"))
		Eventually(warnings).Should(warning(v1alpha1.ReasonAgentHasNoTable, "networkrouter-prod-table"))
		expectPages(dev.Host, 80, webIPs...)
		s.tableSecret().Delete()
		Eventually(s.tableSecret().Exists).Should(BeTrue())
		s.waitForTable(HaveField("Grants", Not(BeEmpty())))
		Eventually(warnings).Should(BeEmpty())

		broken, old := router, s.pod(s.RouterPods("prod")[0].Name)
		broken.agent = "image: testbed.invalid/missing:local, imagePullPolicy: Never"
		s.declareRouter(broken)
		s.Router("prod").Patch("spec: {workloadOverride: {strategy: {type: Recreate}}}")
		old.WaitGone()
		Eventually(warnings).Should(warning(v1alpha1.ReasonAgentNotRunning, "is not running"))
		s.Router("prod").WaitReady()
		expectPages(dev.Host, 80, webIPs...)
		s.Router("prod").Patch("spec: {workloadOverride: {strategy: null}}")
	})

	It("a pod that cannot reach the cluster, which laptops leave unless all pods fail", func() {
		router.replicas = 2
		s.declareRouter(router)
		Eventually(func() []corev1.Pod { return s.RouterPods("prod") }).Should(And(HaveLen(2), HaveEach(HaveField("Spec.Containers", Not(ContainElement(HaveField("Image", ContainSubstring("missing"))))))))
		s.waitForPeers(2)
		s.waitForOldPods()
		pods := s.RouterPods("prod")
		Expect(pods[0].Spec.NodeName).NotTo(Equal(pods[1].Spec.NodeName), "a rollout should end on two nodes")
		cutOff := func(pod corev1.Pod) {
			node := bed.Nodes[pod.Spec.NodeName]
			node.Drop("--source", pod.Status.PodIPs[0].IP, "--destination", testbed.PodRangeIPv4+","+cluster.ServiceRangeIPv4)
			node.DropIPv6("--source", pod.Status.PodIPs[1].IP, "--destination", testbed.PodRangeIPv6+","+cluster.ServiceRangeIPv6)
		}
		members := func() netbirdserver.IDs {
			return testenv.Must(s.NetBird.Groups().Get(s.Ctx, s.Router("prod").Get().Status.GroupID)).Peers
		}
		expectPages(dev.Host, 80, webIPs...)
		Eventually(dev.Peers).Should(And(HaveLen(2), HaveEach(HaveField("Status", "Connected"))))
		active, poller := s.activePod(dev, webIPs[0]), dev.Poll(at(webIPs[0], 80))

		cutOff(active)
		Eventually(warnings).Should(warning(v1alpha1.ReasonCannotReachCluster, active.Name))
		AddReportEntry("Longest gap when the active pod is cut off, "+CurrentSpecReport().ContainerHierarchyTexts[1], poller.Stop().Round(10*time.Millisecond))
		expectPages(dev.Host, 80, webIPs...)
		Expect(members()).To(HaveLen(1))
		Expect(s.Router("prod").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))

		cutOff(pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name != active.Name })])
		Expect(s.Router("prod").WaitNotReady(v1alpha1.ReasonCannotReachCluster)).To(And(ContainSubstring(pods[0].Name), ContainSubstring(pods[1].Name)))
		Eventually(members).Should(HaveLen(2))
		Consistently(members, staysShut, time.Second).Should(HaveLen(2))

		for _, pod := range pods {
			bed.Nodes[pod.Spec.NodeName].StopDropping()
		}
		s.waitForPeers(2)
		expectPages(dev.Host, 80, webIPs...)
	})
}, eachKernelRouter())

// Cilium is not run. A node drops what a pod forwards to a Service, and a rule in the pod translates only what its sockets dial.
var _ = DescribeTable("Where only sockets reach Services, a router forwards in user space once Cilium's settings say so, in", func(router routerSpec, _ firewall) {
	s, dev := newSiteWith(router), laptopIn("devs")
	DeferCleanup(s.reportIfFailed)
	ips, podIPs := s.exposeBoth("web", pageAccess), s.podIPs("web")
	expectPages(dev.Host, 80, ips...)
	for _, worker := range []string{"worker-a", "worker-b"} {
		bed.Nodes[worker].Drop("--destination", ips[0])
		bed.Nodes[worker].DropIPv6("--destination", ips[1])
	}
	translateSockets := func() {
		client := testbed.ProcessOf(s.pod(s.RouterPods("prod")[0].Name), workload.ClientContainer)
		for i, program := range []string{"iptables", "ip6tables"} {
			client.InNetwork(program, "-t", "nat", "-I", "OUTPUT", "-p", "tcp", "-d", ips[i], "--dport", "80", "-j", "DNAT", "--to-destination", at(podIPs[i], 8080))
			Expect(client.InNetwork("busybox", "wget", "-qO-", "http://"+at(ips[i], 80))).To(servePage)
		}
	}
	translateSockets()
	expectAllShut(dev.Host, 80, ips...)

	testenv.Must(s.Cluster.Kubectl(s.Ctx, "create", "configmap", "cilium-config", "--namespace=kube-system", "--from-literal=kube-proxy-replacement=true"))
	DeferCleanup(func() {
		testenv.Must(s.Cluster.Kubectl(s.Ctx, "delete", "configmap", "cilium-config", "--namespace=kube-system"))
	})
	s.poll("NetworkRouter", "prod")
	Eventually(s.Router("prod").Get).Should(HaveField("Status.Warnings", ContainElement(HaveField("Message", ContainSubstring("socketLB.hostNamespaceOnly=true")))))
	s.waitForPeers(1)
	s.waitForOldPods()
	translateSockets()
	expectPages(dev.Host, 80, ips...)
	expectAllShut(dev.Host, 81, ips...)
}, eachKernelRouter())
