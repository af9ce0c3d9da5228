//go:build real

package real_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gmeasure"
	"golang.org/x/net/proxy"
	"golang.org/x/sync/errgroup"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const (
	echoPorts  = "ports: [{name: tcp, port: 7000}, {name: udp, port: 7000, protocol: UDP}]"
	fromEgress = "from: [{localRef: {name: networkegress-prod}}]"
	socksPort  = 1080
)

var _ = Describe("A NetworkEgress", Ordered, ContinueOnFailure, func() {
	var (
		s              site
		app            *testbed.Host
		database       *testbed.Laptop
		dbIP, dbName   string
		byName, byAddr string
	)
	// egress returns the name of the Service, once the egress is Ready.
	egress := func(name, target, ports string) string {
		GinkgoHelper()
		s.declare("NetworkEgress", name, "%s, target: {%s}, %s", testenv.ViaProd, target, ports)
		s.Egress(name).WaitReady()
		return name + "." + s.Namespace + ".svc.cluster.local"
	}
	insideEgressPod := func() *testbed.Host {
		pod := s.EgressPods("prod")[0]
		return testbed.InsidePod(pod.Name, pod.Status.PodIP)
	}
	hold := func(address string) testbed.Connection {
		GinkgoHelper()
		return openConnection(&testbed.Laptop{Host: app}, address)
	}

	BeforeAll(func() {
		s, database = newSite(v1alpha1.RouterModeRootless, 1), laptopIn("guests")
		dbIP, dbName = database.ServeEcho()
		app = testbed.InsidePod("app", s.runApp("app"))
		s.Router("prod").Patch("spec: {egress: {workloadOverride: {replicas: 1}}}")
		s.declare("AccessPolicy", "database", "rules: [{%s, to: [{group: {name: guests}}], ports: [{port: 7000}, {port: 7000, protocol: UDP}]}]", fromEgress)
		byName = egress("by-name", "fqdn: {hostname: "+dbName+"}", echoPorts)
		byAddr = egress("by-address", "ip: {address: "+dbIP+"}", echoPorts)
	})
	JustAfterEach(s.reportIfFailed)

	It("leads a plain pod to a database in the VPN, by name and by address, on TCP and UDP", func() {
		for _, service := range []string{byName, byAddr} {
			Eventually(app.Echo).WithArguments("tcp", at(service, 7000)).Should(Succeed())
			Eventually(app.Echo).WithArguments("udp", at(service, 7000)).Should(Succeed())
		}
		s.expectWhy(0, "by-name", "--port", "7000/udp")
		Eventually(s.Egress("by-name").Status).Should(HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition)))))
	})

	It("serves both of the Service's address families", func() {
		addresses := s.Service("by-name").Get().Spec.ClusterIPs
		Expect(addresses).To(HaveLen(2))
		for _, ip := range addresses {
			Eventually(app.Echo).WithArguments("tcp", at(ip, 7000)).Should(Succeed())
			Eventually(app.Echo).WithArguments("udp", at(ip, 7000)).Should(Succeed())
		}
	})

	It("passes a half-close", func() {
		connection := hold(at(byAddr, 7000)).Conn.(*net.TCPConn)
		Expect(connection.SetDeadline(time.Now().Add(time.Minute))).To(Succeed())
		testenv.Must(io.WriteString(connection, "last words"))
		Expect(connection.CloseWrite()).To(Succeed())
		Expect(io.ReadAll(connection)).To(BeEquivalentTo("last words"))
	})

	It("cuts no connection for a new target, and only its own when that goes", func() {
		pod, old := s.EgressPods("prod")[0], hold(at(byName, 7000))
		added := hold(at(egress("added", "ip: {address: "+dbIP+"}", echoPorts), 7000))
		Expect(old.Echo()).To(Succeed())

		deletedAt := time.Now()
		s.Egress("added").Delete()
		Eventually(added.Echo, 30*time.Second).ShouldNot(Succeed())
		AddReportEntry("a deleted egress's connection ended after", time.Since(deletedAt))
		Expect(old.Echo()).To(Succeed())
		Expect(s.EgressPods("prod")).To(ConsistOf(And(
			HaveField("UID", pod.UID), HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero()))))))
	})

	It("ends open connections when the namespace loses the address", func() {
		forbidden, allowed := hold(at(byAddr, 7000)), hold(at(byName, 7000))
		s.Allow(v1alpha1.AllowedAddressesAnnotation, dbName+", "+testenv.ZoneDomain)
		DeferCleanup(s.Allow, v1alpha1.AllowedAddressesAnnotation, "*")
		s.Egress("by-address").WaitStalled(v1alpha1.ReasonNotPermitted)
		Eventually(forbidden.Echo, 30*time.Second).ShouldNot(Succeed())
		Expect(allowed.Echo()).To(Succeed())
	})

	It("warns and passes nothing without a policy", func() {
		page := at(egress("page", "fqdn: {hostname: "+dbName+"}", "ports: [{name: http, port: 8080}]"), 8080)
		Expect(s.Egress("page").WaitWarning(v1alpha1.ReasonNoPolicy)).To(ContainSubstring(s.Group("networkegress-prod").Get().Spec.Name))
		Consistently(fetching(app, page), staysShut).ShouldNot(Succeed())

		s.declare("AccessPolicy", "page", "rules: [{%s, to: [{group: {name: guests}}], ports: [{port: 8080}]}]", fromEgress)
		Eventually(app.Get).WithArguments(page).Should(ContainSubstring(database.Name))
		Eventually(s.Egress("page").Status).Should(HaveField("Conditions", Not(ContainElement(HaveField("Type", v1alpha1.WarningCondition)))))
	})

	It("keeps the SOCKS5 port from other pods and from peers", func() {
		inside := insideEgressPod()
		Eventually(func() error { return echoThroughSOCKS(inside, "127.0.0.1", at(dbIP, 7000)) }).Should(Succeed())
		Expect(echoThroughSOCKS(app, inside.IPv4, at(dbIP, 7000))).To(MatchError(syscall.ECONNREFUSED))

		s.declare("AccessPolicy", "inbound", "rules: [{from: [{name: guests}], to: [{group: {localRef: {name: networkegress-prod}}}], ports: [{protocol: All}]}]")
		s.Policy("inbound").WaitReady()
		peer := testenv.Must(bed.NetBird.Peers().Get(context.Background(), s.Router("prod").Get().Status.Egress.Peers[0].ID))
		Consistently(func() error {
			connection, err := database.Connect("tcp", at(peer.IP, socksPort))
			if err == nil {
				_ = connection.Close()
			}
			return err
		}, staysShut).ShouldNot(Succeed())
		Eventually(app.Echo).WithArguments("tcp", at(byName, 7000)).Should(Succeed())
	})

	It("reaches a domain resource, also after the client has restarted", func() {
		s.declare("Service", "wiki", "selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		s.route("wiki", "address: %s, access: [{%s, ports: [{port: 80}]}]", domain, fromEgress)
		page := at(egress("to-wiki", "fqdn: {hostname: "+domain+"}", "ports: [{name: http, port: 80}]"), 80)
		expectPage(app, page)

		s.Kubectl("exec", s.EgressPods("prod")[0].Name, "--container=netbird", "--", "kill", "1")
		Eventually(func() any { return s.EgressPods("prod")[0].Status.ContainerStatuses }).Should(ContainElement(HaveField("RestartCount", BeEquivalentTo(1))))
		expectPage(app, page)
		Eventually(app.Echo).WithArguments("udp", at(byName, 7000)).Should(Succeed())
	})

	It("is measured beside the client's SOCKS5 port", Label("benchmark"), func() {
		// Both ways start in the egress pod, so that they differ in the forwarder alone.
		inside, forwarded := insideEgressPod(), at("127.0.0.1", int(s.Egress("by-name").WaitReady().Status.Ports[0].LocalPort))
		Eventually(inside.Echo).WithArguments("tcp", forwarded).Should(Succeed())
		ways := map[string]func() (net.Conn, error){
			"SOCKS5":    func() (net.Conn, error) { return dialThroughSOCKS(inside, "127.0.0.1", at(dbIP, 7000)) },
			"forwarder": func() (net.Conn, error) { return hostDialer{inside}.Dial("tcp", forwarded) },
		}
		experiment := gmeasure.NewExperiment("egress")
		AddReportEntry(experiment.Name, experiment)
		for unit, measure := range map[string]func(func() (net.Conn, error)) float64{"MB/s": megabytesPerSecond, "connections/s": connectionsPerSecond} {
			for range 7 {
				for way, dial := range ways {
					experiment.RecordValue(way+" "+unit, measure(dial))
				}
			}
			median := func(way string) float64 { return experiment.GetStats(way + " " + unit).FloatFor(gmeasure.StatMedian) }
			AddReportEntry("forwarder / SOCKS5, "+unit, strconv.FormatFloat(median("forwarder")/median("SOCKS5"), 'f', 2, 64))
		}
	})
})

// hostDialer dials from a host, for the SOCKS5 client.
type hostDialer struct{ host *testbed.Host }

func (d hostDialer) Dial(network, address string) (net.Conn, error) {
	connection, err := d.host.Connect(network, address)
	if err != nil {
		return nil, err
	}
	return connection.Conn, connection.SetDeadline(time.Now().Add(time.Minute))
}

func dialThroughSOCKS(from *testbed.Host, proxyIP, address string) (net.Conn, error) {
	return testenv.Must(proxy.SOCKS5("tcp", at(proxyIP, socksPort), nil, hostDialer{from})).Dial("tcp", address)
}

func echoThroughSOCKS(from *testbed.Host, proxyIP, address string) error {
	connection, err := dialThroughSOCKS(from, proxyIP, address)
	if err != nil {
		return fmt.Errorf("from %s: %w", from.Name, err)
	}
	return errors.Join(testbed.Connection{Conn: connection}.Echo(), connection.Close())
}

func megabytesPerSecond(dial func() (net.Conn, error)) float64 {
	const size = 32_000_000
	connection, payload := testenv.Must(dial()), make([]byte, size)
	defer connection.Close()
	var sending errgroup.Group
	start := time.Now()
	sending.Go(func() error {
		_, err := connection.Write(payload)
		return err
	})
	testenv.Must(io.CopyN(io.Discard, connection, size))
	Expect(sending.Wait()).To(Succeed())
	return size / 1e6 / time.Since(start).Seconds()
}

// connectionsPerSecond opens one after another, each for one exchange.
func connectionsPerSecond(dial func() (net.Conn, error)) float64 {
	const count = 300
	start := time.Now()
	for range count {
		connection, exchanged := testenv.Must(dial()), []byte("x")
		testenv.Must(connection.Write(exchanged))
		testenv.Must(io.ReadFull(connection, exchanged))
		Expect(connection.Close()).To(Succeed())
	}
	return count / time.Since(start).Seconds()
}
