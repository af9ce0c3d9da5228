//go:build real

package real_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("A pod with a sidecar", Ordered, ContinueOnFailure, func() {
	var (
		s   site
		dev *testbed.Laptop
	)
	BeforeAll(func() {
		s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs")
		s.Declare("Group", "billing", "name: billing")
		s.Group("billing").WaitReady()
		s.expose("web", "access: [{from: [{name: billing}], ports: [{port: 80}]}]")
		s.declare("Service", "nearby", "selector: {app: web}, "+webPorts)
		// NetBird itself would never remove this key's peers.
		s.Declare("SetupKey", "billing", "name: billing, allowExtraDnsLabels: true, autoGroups: [{name: billing}]")
		s.Declare("AccessPolicy", "billing", "rules: [{from: [{name: devs}], to: [{group: {name: billing}}], ports: [{port: 8080}]}]")
		s.Policy("billing").WaitReady()
	})
	JustAfterEach(s.reportIfFailed)

	profile := func(name, fields string) {
		GinkgoHelper()
		s.declare("SidecarProfile", name, "setupKeyRef: {name: billing}, podSelector: {matchLabels: {app: %s}}, %s", name, fields)
		s.Profile(name).WaitReady()
	}
	// The app asks once for a name that only the VPN knows, once for one that only the cluster knows, and then goes on.
	template := func(name, fields, then string) string {
		script := fmt.Sprintf("timeout 30 wget -qO- http://%s && timeout 30 wget -qO- http://nearby && %s", s.ServiceName("web"), then)
		return fmt.Sprintf(`{metadata: {labels: {app: %s}}, spec: {nodeSelector: {role: worker}, securityContext: {runAsNonRoot: true, runAsUser: 1000},
			containers: [{name: app, image: %q, command: [sh, -c, %q], securityContext: {readOnlyRootFilesystem: true}}], %s}}`, name, testbed.ToolsImage, script, fields)
	}
	podOf := func(name string) corev1.Pod {
		GinkgoHelper()
		Eventually(s.Pods).WithArguments(client.MatchingLabels{"app": name}).Should(HaveLen(1))
		return s.Pods(client.MatchingLabels{"app": name})[0]
	}
	deploy := func(name, fields string) corev1.Pod {
		GinkgoHelper()
		s.Applyf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {selector: {matchLabels: {app: %[1]s}}, template: %s}}",
			name, template(name, fields, "exec echo-server"))
		s.Kubectl("rollout", "status", "deployment/"+name, "--timeout=2m")
		return podOf(name)
	}
	peersOf := func(pod corev1.Pod) []netbirdserver.Peer {
		return slices.DeleteFunc(testenv.Must(s.NetBird.Peers().List(s.Ctx)), func(peer netbirdserver.Peer) bool { return !strings.HasPrefix(peer.Name, pod.Name) })
	}
	bothPages := Equal("Hello from web\nHello from web")
	logsOf := func(pod corev1.Pod) string { return strings.TrimSpace(s.Kubectl("logs", pod.Name)) }

	DescribeTable("reaches the VPN from its first request, is reached by its label, and leaves no peer", func(name, fields string) {
		profile(name, fmt.Sprintf("extraDNSLabels: [%s-api], %s", name, fields))
		pod := deploy(name, "")
		Eventually(logsOf).WithArguments(pod).Should(bothPages)
		Expect(podOf(name).Status.ContainerStatuses).To(HaveEach(HaveField("RestartCount", BeZero())))

		Expect(peersOf(pod)).To(HaveLen(1))
		label, domain, _ := strings.Cut(peersOf(pod)[0].DNSLabel, ".")
		Expect(label).To(Equal(pod.Name))
		Eventually(dev.Get).WithArguments(at(name+"-api."+domain, 8080)).Should(Equal("Hello from " + pod.Name + "\n"))
		expectShut(fetching(dev.Host, at(name+"-api."+domain, 8081)))

		// A suspended profile deletes no peer, so it is the pod that deregisters.
		s.Profile(name).Suspend()
		s.Deployment(name).Delete()
		Eventually(peersOf).WithArguments(pod).Should(BeEmpty())
	},
		Entry("when Privileged", "privileged", "mode: Privileged"),
		Entry("when NetAdmin", "netadmin", "mode: NetAdmin"),
		Entry("as a plain container", "container", "injectionMode: Container"),
	)

	DescribeTable("keeps the VPN while the app stops, under NetBird's Default policy, and leaves no peer", func(name, fields string) {
		bed.RestoreDefaultPolicy()
		profile(name, fields)
		Expect(s.Profile(name).WaitWarning(v1alpha1.ReasonAllToAllPolicy)).To(ContainSubstring(`"Default"`))
		// The app takes its time to stop, and then needs the VPN once more.
		stopping := fmt.Sprintf("trap 'sleep 8; timeout 5 wget -qO- http://%s | sed s/Hello/Goodbye/; exit' TERM && { sleep 3600 & wait; }", s.ServiceName("web"))
		s.Applyf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {selector: {matchLabels: {app: %[1]s}}, template: %s}}",
			name, template(name, "terminationGracePeriodSeconds: 20", stopping))
		s.Kubectl("rollout", "status", "deployment/"+name, "--timeout=2m")
		pod := podOf(name)
		Eventually(logsOf).WithArguments(pod).Should(bothPages)

		s.Profile(name).Suspend()
		s.Deployment(name).Delete()
		Expect(s.Kubectl("logs", "--follow", pod.Name, "--container=app")).To(ContainSubstring("Goodbye from web"))
		Eventually(peersOf).WithArguments(pod).Should(BeEmpty())
	},
		Entry("as a native sidecar", "native", "injectionMode: Sidecar"),
		Entry("as a plain container", "plain", "injectionMode: Container"),
	)

	It("completes as a Job's, and leaves no peer", func() {
		profile("report", "injectionMode: Container")
		s.Profile("report").Suspend()
		s.Applyf("{apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {backoffLimit: 0, template: %s}}", template("report", "restartPolicy: Never", "true"))
		s.Kubectl("wait", "--for=condition=Complete", "job/report", "--timeout=2m")
		Expect(logsOf(podOf("report"))).To(bothPages)
		Expect(peersOf(podOf("report"))).To(BeEmpty())
	})

	It("has its peer deleted after a kill", func() {
		profile("killed", "mode: Privileged")
		pod := deploy("killed", "terminationGracePeriodSeconds: 1")
		Expect(peersOf(pod)).To(HaveLen(1))
		// A daemon that is stopped cannot deregister.
		s.Kubectl("exec", pod.Name, "--container=netbird", "--", "killall", "-STOP", "netbird")
		s.Deployment("killed").Delete()
		Eventually(peersOf).WithArguments(pod).Should(BeEmpty())
		Eventually(s.Profile("killed").Events).Should(testenv.HaveEvent(corev1.EventTypeNormal, "Deleted"))
	})
})
