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

var _ = Describe("A router's only pod", Ordered, ContinueOnFailure, func() {
	var (
		s     site
		dev   *testbed.Laptop
		webIP string
	)
	BeforeAll(func() {
		s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs")
		webIP = s.expose("web", webAccess)
	})
	BeforeEach(func() { expectPage(dev.Host, at(webIP, 80)) })
	JustAfterEach(s.reportIfFailed)

	It("keeps its connections when its key is replaced", func() {
		connection, before := openConnection(dev, at(webIP, 7000)), s.Router("prod").Get().Status.Peers
		key := s.SetupKey("networkrouter-prod")
		oldID := key.Get().Status.SetupKeyID
		Expect(s.NetBird.SetupKeys().Delete(s.Ctx, oldID)).To(Succeed())
		Eventually(func() string {
			Expect(connection.Echo()).To(Succeed())
			return key.Get().Status.SetupKeyID
		}).ShouldNot(BeElementOf(oldID, ""))
		key.WaitReady()
		Consistently(connection.Echo, staysShut).Should(Succeed())
		Expect(s.Router("prod").WaitReady().Status.Peers).To(Equal(before))
	})

	// It follows the spec above, so the pod enrols with a key that is newer than itself.
	It("is back within 90 s when its peer is deleted on the server", func() {
		oldID := s.Router("prod").Get().Status.Peers[0].ID
		Expect(s.NetBird.DeletePeer(s.Ctx, oldID)).To(Succeed())
		deadline := time.Now().Add(90 * time.Second)
		Eventually(fetching(dev.Host, at(webIP, 80))).ShouldNot(Succeed())
		Eventually(dev.Get).WithArguments(at(webIP, 80)).WithTimeout(time.Until(deadline)).Should(servePage)
		Eventually(s.Router("prod").WaitReady).Should(HaveField("Status.Peers", ConsistOf(And(HaveField("ID", Not(Equal(oldID))), HaveField("Connected", true)))))
	})

	It("stops counting once its node is lost, in status and in why", func() {
		user := s.plugin()
		why := func() testenv.PluginResult { return user.Run("why", "web", "-n", s.Namespace, "--group", "devs") }
		Eventually(why).Should(HaveField("Status", 0))

		DeferCleanup(bed.WaitForNodes)
		bed.Nodes[s.RouterPods("prod")[0].Spec.NodeName].Unplug()
		lostAt := time.Now()
		s.Router("prod").WaitNotReady(v1alpha1.ReasonNoConnectedPeers)
		AddReportEntry("Ready turns false after the only node is lost", time.Since(lostAt).Round(time.Second))
		Expect(why()).To(HaveField("Status", 1))
	})
})
