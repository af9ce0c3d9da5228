//go:build real

package real_test

import (
	"flag"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
)

var runs = flag.Int("runs", 5, "how often each failover is measured")

const serverOutage = 75 * time.Second

// path is a laptop, and how NetBird's client calls its connections.
type path struct {
	*testbed.Laptop
	connectionType string
}

// A benchmark: it reports the gaps, and fails only if traffic does not come back.
var _ = Describe("Failover:", Ordered, ContinueOnFailure, Label("benchmark"), func() {
	var (
		s               site
		direct, relayed path
		webIP           string
	)
	BeforeAll(func() {
		s = newSite(v1alpha1.RouterModePrivileged, 2)
		direct = path{laptopIn("devs"), "P2P"}
		relayed = path{bed.StartLaptop(testbed.LaptopOptions{GroupID: groupIDs["devs"], Relayed: true}), "Relayed"}
		webIP = s.expose("web", webAccess)
	})
	JustAfterEach(s.reportIfFailed)

	// measure runs an event several times, each from a pod on each worker that every laptop is connected to.
	measure := func(paths []path, event func(), restore func()) {
		GinkgoHelper()
		gaps := make([][]string, len(paths))
		for range *runs {
			s.spreadPods()
			var pollers []*testbed.Poller
			for _, p := range paths {
				Eventually(p.NetBird).WithArguments("status", "--check", "startup").Should(BeEmpty())
				expectPage(p.Host, at(webIP, 80))
				Eventually(p.Peers).Should(And(HaveLen(2), HaveEach(And(HaveField("Status", "Connected"), HaveField("ConnectionType", p.connectionType)))))
			}
			for _, p := range paths {
				pollers = append(pollers, p.Poll(at(webIP, 80)))
			}
			event()
			for i, poller := range pollers {
				gaps[i] = append(gaps[i], fmt.Sprintf("%.2f", poller.Stop().Seconds()))
			}
			GinkgoWriter.Println(time.Now().Format(time.TimeOnly), gaps)
			restore()
		}
		for i, p := range paths {
			AddReportEntry(fmt.Sprintf("Longest gap in seconds, %s, %s", CurrentSpecReport().LeafNodeText, p.connectionType), strings.Join(gaps[i], " "))
		}
	}

	It("a whole rollout", func() {
		measure([]path{direct, relayed}, func() { s.restartRouter(2) }, func() {})
	})

	It("a drain of each worker", func() {
		measure([]path{direct, relayed}, func() {
			for _, node := range []string{"worker-a", "worker-b"} {
				s.Kubectl("drain", node, "--delete-emptydir-data", "--timeout=5m")
				s.Kubectl("uncordon", node)
				s.waitForPeers(2)
			}
		}, func() {})
	})

	It("the active pod's node is lost", func() {
		for _, p := range []path{direct, relayed} {
			var lost *testbed.Node
			measure([]path{p}, func() {
				lost = bed.Nodes[s.activePod(p.Laptop, webIP).Spec.NodeName]
				lost.Unplug()
			}, func() { s.replacePodsOn(lost) })
		}
	})

	expectPodsToStay := func() {
		GinkgoHelper()
		Consistently(s.RouterPods, serverOutage, time.Second).WithArguments("prod").Should(And(
			HaveLen(2), HaveEach(HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero()))))))
	}

	It("management and signal are down for 75 s, and the relay is not", func() {
		measure([]path{direct, relayed}, func() {
			unblock := bed.BlockManagement()
			expectPodsToStay()
			Expect(relayed.NetBird("status", "--check", "startup")).Error().To(HaveOccurred(), "the laptop should have lost management")
			unblock()
		}, func() {})
	})

	It("the whole server is down for 75 s", func() {
		measure([]path{direct, relayed}, func() {
			bed.StopNetBird()
			expectPodsToStay()
			bed.StartNetBird()
		}, func() {})
	})
})

// spreadPods leaves one of two routing pods on each worker.
func (s site) spreadPods() {
	GinkgoHelper()
	s.waitForPeers(2)
	if pods := s.RouterPods("prod"); pods[0].Spec.NodeName == pods[1].Spec.NodeName {
		s.Kubectl("cordon", pods[0].Spec.NodeName)
		s.Kubectl("delete", "pod", pods[0].Name)
		s.waitForPeers(2)
		s.Kubectl("uncordon", pods[1].Spec.NodeName)
	}
}

// replacePodsOn brings a lost node back with new routing pods, which is quicker than their own recovery.
func (s site) replacePodsOn(node *testbed.Node) {
	GinkgoHelper()
	node.PlugIn()
	bed.WaitForNodes()
	s.Kubectl("delete", "pods", "--field-selector=spec.nodeName="+node.Name)
}

var _ = ReportAfterSuite("figures", func(report Report) {
	for _, spec := range report.SpecReports {
		for _, entry := range spec.ReportEntries {
			fmt.Printf("%s: %s\n", entry.Name, entry.StringRepresentation())
		}
	}
})
