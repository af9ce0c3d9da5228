//go:build real

package real_test

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// firewall is one of the two that NetBird's client chooses from, with the fields of its container that make it choose that.
type firewall struct{ name, client string }

var (
	iptables = firewall{"iptables", `env: [{name: NB_SKIP_NFTABLES_CHECK, value: "true"}]`}
	// The client takes nftables once the table filter has a chain, as it has after a restart.
	nftables = firewall{"nftables", `command: [sh, -ec, "iptables -P FORWARD ACCEPT; exec netbird-entrypoint.sh"]`}
)

func eachKernelRouter() (entries []TableEntry) {
	for _, mode := range []v1alpha1.RouterMode{v1alpha1.RouterModePrivileged, v1alpha1.RouterModeNetAdmin} {
		for _, each := range []firewall{iptables, nftables} {
			entries = append(entries, Entry(string(mode)+" with "+each.name, routerSpec{mode: mode, replicas: 1, client: each.client}, each))
		}
	}
	return entries
}

const dualStack = "ipFamilyPolicy: RequireDualStack, "

// exposeBoth is expose for both families.
func (s site) exposeBoth(name, resource string) (ips []string) {
	GinkgoHelper()
	s.declare("Service", name, dualStack+"selector: {app: web}, "+webPorts)
	s.route(name, "serviceRef: {name: %s}, %s", name, resource)
	return s.Service(name).Get().Spec.ClusterIPs
}

func (s site) pod(name string) testenv.Handle[*corev1.Pod] {
	return testenv.Object[*corev1.Pod](s.Env, name)
}

func (s site) podIPs(name string) (ips []string) {
	for _, ip := range s.pod(name).Get().Status.PodIPs {
		ips = append(ips, ip.IP)
	}
	return ips
}

func (s site) agent() testbed.Process {
	GinkgoHelper()
	return testbed.ProcessOf(s.pod(s.RouterPods("prod")[0].Name), workload.AgentContainer)
}

func (s site) askAgent(path string) (string, error) {
	return s.inside.Get(at(s.RouterPods("prod")[0].Status.PodIP, table.Port) + path)
}

// waitForTable waits until the agent has a table of which something holds.
func (s site) waitForTable(matcher OmegaMatcher) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		encoded := s.tableSecret().Get().Data[table.Key]
		g.Expect(table.Decode(encoded)).To(matcher)
		g.Expect(s.askAgent(table.ReportPath)).To(ContainSubstring(table.Digest(encoded)))
	}).Should(Succeed())
}

func (s site) tableSecret() testenv.Handle[*corev1.Secret] {
	return testenv.Object[*corev1.Secret](s.Env, "networkrouter-prod-table")
}

// poll has the operator list what an object reads, which it would otherwise do within a minute.
func (s site) poll(kind, name string) {
	GinkgoHelper()
	s.Kubectl("annotate", "--overwrite", kind, name, "reconcile.fluxcd.io/requestedAt="+time.Now().Format(time.RFC3339Nano))
}

// flows are a TCP connection and a UDP flow to each of some addresses.
type flows struct{ tcp, udp []testbed.Connection }

func openFlows(laptop *testbed.Laptop, ips []string) (f flows) {
	GinkgoHelper()
	for _, ip := range ips {
		f.tcp = append(f.tcp, openConnection(laptop, at(ip, 7000)))
		udp := testenv.Must(laptop.Connect("udp", at(ip, 7000)))
		DeferCleanup(udp.Close)
		Eventually(udp.Echo).Should(Succeed())
		f.udp = append(f.udp, udp)
	}
	return f
}

func (f flows) expectOpen() {
	GinkgoHelper()
	for _, connection := range slices.Concat(f.tcp, f.udp) {
		Expect(connection.Echo()).To(Succeed(), "%s should go on", connection.RemoteAddr())
	}
}

// expectEnded sends nothing on the TCP connections, which must be reset all the same. It reports how long that took.
func (f flows) expectEnded(what string, since time.Time) {
	GinkgoHelper()
	for _, connection := range f.tcp {
		Expect(connection.SetDeadline(time.Now().Add(time.Minute))).To(Succeed())
		Expect(connection.Read(make([]byte, 1))).Error().To(MatchError(syscall.ECONNRESET), "to %s", connection.RemoteAddr())
	}
	report("Reset after "+what, since)
	for _, flow := range f.udp {
		Eventually(flow.Echo).ShouldNot(Succeed())
		Expect(flow.Echo()).NotTo(Succeed())
	}
}

func report(what string, since time.Time) {
	AddReportEntry(what+", "+CurrentSpecReport().ContainerHierarchyTexts[len(CurrentSpecReport().ContainerHierarchyTexts)-1], time.Since(since).Round(10*time.Millisecond))
}

// expectAllShut tries the addresses side by side.
func expectAllShut(from *testbed.Host, port int, ips ...string) {
	GinkgoHelper()
	reached := func() (open []string) {
		results := make([]string, len(ips))
		var attempts sync.WaitGroup
		for i, ip := range ips {
			attempts.Go(func() {
				if connection, err := from.Connect("tcp", at(ip, port)); err == nil {
					results[i] = ip
					_ = connection.Close()
				}
			})
		}
		attempts.Wait()
		return slices.DeleteFunc(results, func(ip string) bool { return ip == "" })
	}
	Eventually(reached).Should(BeEmpty())
	Consistently(reached, 3*time.Second).Should(BeEmpty())
}

func expectPages(from *testbed.Host, port int, ips ...string) {
	GinkgoHelper()
	for _, ip := range ips {
		Eventually(from.Get).WithArguments(at(ip, port)).Should(HavePrefix("Hello from"), "%s should reach %s", from.Name, ip)
	}
}

func (s site) allowEcho(policy, from, resource, more string) {
	GinkgoHelper()
	s.declare("AccessPolicy", policy, "rules: [{from: [%s], to: [{resourceRef: {name: %s}}], ports: [{port: 7000}, {port: 7000, protocol: UDP}]}], %s", from, resource, more)
	s.Policy(policy).WaitReady()
}

// sessionsOnWeb counts the connections that the server has on its echo port.
func (s site) sessionsOnWeb() int {
	return strings.Count(testbed.ProcessOf(s.pod("web"), "app").InNetwork("ss", "-Htn", "state", "established", "sport", "=", "7000"), "\n")
}

func (s site) peerOf(laptop *testbed.Laptop) netbirdserver.Peer {
	GinkgoHelper()
	peers := testenv.Must(s.NetBird.Peers().List(s.Ctx))
	return peers[slices.IndexFunc(peers, func(peer netbirdserver.Peer) bool { return peer.Hostname == laptop.Name })]
}

func (s site) setMembers(groupID string, laptops ...*testbed.Laptop) {
	GinkgoHelper()
	testenv.Must(s.NetBird.Groups().Edit(s.Ctx, groupID, func(group *netbirdserver.Group) {
		group.Peers = netbirdserver.IDs{}
		for _, laptop := range laptops {
			group.Peers = append(group.Peers, s.peerOf(laptop).ID)
		}
	}))
	s.poll("NetworkRouter", "prod")
}
