//go:build real

package real_test

import (
	"encoding/json"
	"net"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// logLine is what the docs say that a line of the connection log has.
type logLine struct {
	Event, Person, Peer, Device, Resource, Policy, Protocol, EndedBy, SeenAs, Destination string
	Port, SourcePort, BytesSent, BytesReceived, Connections                               int
	Time, Opened                                                                          time.Time
}

func (s site) connectionLog() (lines []logLine) {
	GinkgoHelper()
	for text := range strings.Lines(s.Kubectl("logs", s.RouterPods("prod")[0].Name, "--container="+workload.AgentContainer)) {
		var line logLine
		Expect(json.Unmarshal([]byte(text), &line)).To(Succeed())
		if line.Event != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

var _ = Describe("One person", Ordered, ContinueOnFailure, func() {
	var (
		s                 site
		ada, bob          netbirdserver.Person
		laptop, colleague *testbed.Laptop
		dbIPs             []string
	)
	BeforeAll(func() {
		s = newSite(v1alpha1.RouterModePrivileged, 1)
		ada = testenv.Must(s.NetBird.AddPerson(s.Ctx, "ada@"+s.Namespace+".test", groupIDs["devs"]))
		bob = testenv.Must(s.NetBird.AddPerson(s.Ctx, "bob@"+s.Namespace+".test", groupIDs["devs"]))
		laptop, colleague = bed.StartLaptopOf(ada), bed.StartLaptopOf(bob)
		dbIPs = s.exposeBoth("db", pageAccess)
	})
	JustAfterEach(s.reportIfFailed)
	groupNames := func() (names []string) {
		for _, group := range testenv.Must(s.NetBird.Groups().List(s.Ctx)) {
			names = append(names, group.Name)
		}
		return names
	}

	It("gets access with all their devices, which the log tells of, until the deadline", func() {
		expectPages(laptop.Host, 80, dbIPs...)
		Expect(s.connectionLog()).To(BeEmpty(), "it is off by default")
		pod := s.RouterPods("prod")[0]
		s.Router("prod").Patch("spec: {connectionLog: true}")
		granted := s.plugin().Run("grant", s.Namespace+"/db", "--person="+ada.Email, "--port=7000,7000/udp", "--for=2h")
		policy := s.Policy(s.Apply(granted.Stdout)[0].GetName())
		policy.WaitReady()
		s.waitForTable(And(HaveField("Peers", ContainElement(HaveField("Person", ada.Email))), HaveField("Grants", ContainElement(HaveField("Until", Not(BeZero()))))))

		ending := openFlows(laptop, dbIPs)
		expectPages(colleague.Host, 80, dbIPs...)
		expectAllShut(colleague.Host, 7000, dbIPs...)
		s.expectWhy(0, "db", "--person="+ada.Email, "--port=7000")
		s.expectWhy(1, "db", "--person="+bob.Email, "--port=7000")
		phone := bed.StartLaptopOf(ada)
		s.poll("AccessPolicy", policy.Key.Name)
		openFlows(phone, dbIPs).expectOpen()

		seen := testbed.ProcessOf(s.pod("web"), "app").InNetwork("ss", "-Htn", "state", "established", "sport", "=", "7000")
		ending.expectEnded("a person's deadline", s.expireSoon(policy.Key.Name))
		for i, connection := range ending.tcp {
			isIt := And(HaveField("SourcePort", connection.LocalAddr().(*net.TCPAddr).Port), HaveField("Destination", dbIPs[i]), HaveField("Port", 7000),
				HaveField("Protocol", "TCP"), HaveField("Person", ada.Email), HaveField("Device", laptop.Name), HaveField("Peer", s.peerOf(laptop).ID),
				HaveField("Resource", ContainSubstring(s.Namespace+"/db")), HaveField("Policy", "AccessPolicy "+policy.Key.String()))
			var lines []logLine
			Eventually(s.connectionLog).Should(ContainElement(And(isIt, HaveField("Event", "end"))))
			Expect(s.connectionLog()).To(ContainElement(isIt, &lines))
			Expect(lines).To(HaveExactElements(HaveField("Event", "open"), And(HaveField("EndedBy", "expired"), HaveField("Opened", lines[0].Time),
				HaveField("BytesSent", BeNumerically(">", 16)), HaveField("BytesReceived", BeNumerically(">", 16)))))
			// The server listens on both families, and so has an IPv4 address in brackets.
			Expect(strings.NewReplacer("[::ffff:", "", "]", "", "[", "").Replace(seen)).To(ContainSubstring(strings.NewReplacer("[", "", "]", "").Replace(lines[0].SeenAs)))
		}
		Expect(s.connectionLog()).To(ContainElement(And(HaveField("Event", "end"), HaveField("Person", bob.Email), HaveField("Port", 80), HaveField("EndedBy", ""),
			HaveField("BytesReceived", BeNumerically(">", 100)))), "a connection that its ends have closed")
		Expect(s.askAgent("/metrics")).To(And(MatchRegexp(`netbird_router_connections_total{resource="[^"]*/db"} [1-9]`),
			MatchRegexp(`netbird_router_bytes_total{direction="received",resource="[^"]*/db"} [1-9]`), MatchRegexp(`netbird_router_ended_total{cause="expired"} [1-9]`)))
		Eventually(groupNames).ShouldNot(ContainElement(HavePrefix("person:")))
		Expect(s.RouterPods("prod")).To(ConsistOf(And(HaveField("UID", pod.UID), HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero()))))))
	})

	It("floods the log, which counts what it drops and still tells of another person", func() {
		s.allowEcho("flood", devs, "db", "")
		Eventually(laptop.Echo).WithArguments("tcp", at(dbIPs[0], 7000)).Should(Succeed())
		laptop.Run(testbed.EchoPath(), "connect", at(dbIPs[0], 7000), "3s")
		openConnection(colleague, at(dbIPs[0], 7000))
		Eventually(s.connectionLog).Should(ContainElements(
			And(HaveField("Event", "dropped"), HaveField("Person", ada.Email), HaveField("Connections", BeNumerically(">", 0))),
			And(HaveField("Event", "open"), HaveField("Person", bob.Email), HaveField("Port", 7000))))
		Expect(s.askAgent("/metrics")).To(MatchRegexp(`netbird_router_log_dropped_total{what="connections"} [1-9]`))
	})

	It("must pass a posture check, and loses access once blocked", func() {
		tooNew := netbirdserver.PostureCheck{Name: s.Namespace, Checks: netbirdserver.Checks{NetBirdVersion: netbirdserver.VersionCheck{MinVersion: "99.0.0"}}}
		check := testenv.Must(s.NetBird.PostureChecks().Create(s.Ctx, tooNew))
		DeferCleanup(func() { Eventually(s.NetBird.PostureChecks().Delete).WithArguments(s.Ctx, check.ID).Should(Succeed()) })
		s.declare("AccessPolicy", "checked", `rules: [{from: [{person: %[1]s}], to: [{resourceRef: {name: db}}], ports: [{port: 81}], postureChecks: [{name: %[2]s}]},
			{from: [{person: %[1]s}], to: [{resourceRef: {name: db}}], ports: [{port: 7000}]}]`, ada.Email, check.Name)
		s.Policy("checked").WaitReady()
		openConnection(laptop, at(dbIPs[0], 7000))
		expectAllShut(laptop.Host, 81, dbIPs...)

		Expect(s.NetBird.BlockUser(s.Ctx, ada.ID)).To(Succeed())
		s.poll("AccessPolicy", "checked")
		s.Policy("checked").WaitWarning(v1alpha1.ReasonPersonBlocked)
		Eventually(s.Policy("checked").Get).Should(HaveField("Status.Sources", ConsistOf(HaveField("HasPeers", false))))
		expectAllShut(laptop.Host, 7000, dbIPs...)
		Eventually(s.sessionsOnWeb).Should(BeZero())
	})
})
