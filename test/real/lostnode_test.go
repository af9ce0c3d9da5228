//go:build real

package real_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// severalVerdicts is several times what the operator takes to find a node lost.
const severalVerdicts = 20 * time.Second

var _ = Describe("With a routing pod on each worker", Ordered, ContinueOnFailure, func() {
	var (
		s                site
		dev              *testbed.Laptop
		webIP            string
		workerA, workerB *testbed.Node
		peerIDs          []string
	)
	BeforeAll(func() {
		s = newSite(v1alpha1.RouterModePrivileged, 2)
		dev = bed.StartLaptop(testbed.LaptopOptions{GroupID: groupIDs["devs"], Relayed: true})
		webIP, workerA, workerB = s.expose("web", webAccess), bed.Nodes["worker-a"], bed.Nodes["worker-b"]
	})
	BeforeEach(func() {
		s.spreadPods()
		expectPage(dev.Host, at(webIP, 80))
		peerIDs = nil
		for _, peer := range s.Router("prod").Get().Status.Peers {
			peerIDs = append(peerIDs, peer.ID)
		}
	})
	JustAfterEach(s.reportIfFailed)

	expectNoPeerDeleted := func() {
		GinkgoHelper()
		Consistently(testenv.ListIDs(s.Env, s.NetBird.Peers()), severalVerdicts, time.Second).Should(ContainElements(peerIDs))
	}
	// The testbed's CNI enforces no NetworkPolicy, so each node gets the rule that a CNI would make of it.
	blockOperator := func(node *testbed.Node) {
		GinkgoHelper()
		dropped := node.Drop("--source", bed.OperatorIP(), "--destination", testbed.PodRangeIPv4)
		Eventually(dropped).Should(BeNumerically(">", 0), "the operator's probes should meet the rule")
	}

	It("a NetworkPolicy that blocks the operator deletes no peer, though it reaches the nodes in turn", func() {
		blockOperator(workerA)
		expectNoPeerDeleted()
		blockOperator(workerB)
		expectNoPeerDeleted()
		Expect(s.Router("prod").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(2))
	})

	It("an operator that is cut off from the workers, and still reaches NetBird, deletes no peer", func() {
		droppedA, droppedB := workerA.Drop("--source", bed.OperatorIP()), workerB.Drop("--source", bed.OperatorIP())
		// What a pod sends to a node's own address leaves with its node's.
		workerA.Drop("--source", s.inside.IPv4)
		workerB.Drop("--source", s.inside.IPv4)
		expectNoPeerDeleted()
		Expect([]int{droppedA(), droppedB()}).To(HaveEach(BeNumerically(">", 0)))
		Expect(s.Router("prod").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(2))
	})

	It("an operator that is cut off from everything deletes no peer, then or when it is back", func() {
		s.inside.Unplug()
		expectNoPeerDeleted()
		s.inside.PlugIn()
		expectNoPeerDeleted()
		bed.WaitForOperator()
	})

	// It is the control of those above.
	It("a lost node's peer is deleted, the laptop moves on, and the pod enrols again once the node is back", func() {
		pod := s.activePod(dev, webIP)
		node := bed.Nodes[pod.Spec.NodeName]
		// The spec above restarts the operator, which judges only what has answered it.
		Eventually(node.Count("--source", bed.OperatorIP(), "--destination", pod.Status.PodIP)).Should(BeNumerically(">=", 2))
		node.Unplug()
		Eventually(s.Router("prod").Events).Should(testenv.HaveEvent("Warning", v1alpha1.ReasonNodeLost))
		// NetBird by itself would keep the peer for over ten minutes.
		Eventually(s.NetBird.Peers().List).WithArguments(s.Ctx).ShouldNot(ContainElement(HaveField("Hostname", pod.Name)))
		expectPage(dev.Host, at(webIP, 80))
		Expect(s.Router("prod").WaitReady().Status.ConnectedPeers).To(BeEquivalentTo(1))

		node.PlugIn()
		Eventually(s.Router("prod").Get).Should(HaveField("Status.Peers", And(
			HaveLen(2), HaveEach(HaveField("Connected", true)), ContainElement(HaveField("Pod", pod.Name)))))
	})
})
