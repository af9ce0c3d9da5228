//go:build real

package real_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// A benchmark: it reports the figures, and fails only if traffic does not flow.
var _ = Describe("The agent's cost:", Ordered, ContinueOnFailure, Label("benchmark"), func() {
	var (
		with, without     site
		dev               *testbed.Laptop
		withIP, withoutIP string
	)
	BeforeAll(func() {
		with, without = newSite(v1alpha1.RouterModePrivileged, 1), site{bed.NewEnv(), bed.Nodes[testbed.SystemNode]}
		without.declareRouter(routerSpec{mode: v1alpha1.RouterModePrivileged, replicas: 1, agent: withoutAgent})
		without.Router("prod").Patch("spec: {dnsZoneRef: null}")
		without.runApp("web")
		without.waitForPeers(1)
		dev, withIP, withoutIP = laptopIn("devs"), with.expose("web", webAccess), without.expose("web", webAccess)
		expectPages(dev.Host, 80, withIP, withoutIP)
		Eventually(dev.Peers).Should(And(HaveLen(2), HaveEach(HaveField("ConnectionType", "P2P"))))
	})

	// compare takes the two routers in turn, in an order that cancels a drift.
	compare := func(what, load string) {
		measure := func(ip string) float64 {
			return testenv.Must(strconv.ParseFloat(strings.TrimSpace(dev.Run(testbed.EchoPath(), load, at(ip, 7000), "500ms")), 64))
		}
		var ratios []float64
		var sum float64
		agent, start := with.agent(), time.Now()
		used := agent.CPUTime()
		for range 6 * *runs {
			first, others := measure(withIP), measure(withoutIP)+measure(withoutIP)
			ratios, sum = append(ratios, (first+measure(withIP))/others), sum+others/2
		}
		slices.Sort(ratios)
		AddReportEntry(what, fmt.Sprintf("median %.3f times that without, quartiles %.3f and %.3f, of %.0f a second. The agent used %.1f%% of a core",
			ratios[len(ratios)/2], ratios[len(ratios)/4], ratios[len(ratios)*3/4], sum/float64(len(ratios)), 100*(agent.CPUTime()-used).Seconds()/time.Since(start).Seconds()))
	}

	It("throughput and new connections, beside a router without it", func() {
		compare("Bytes", "stream")
		compare("New connections", "connect")
		with.Router("prod").Patch("spec: {connectionLog: true}")
		with.waitForTable(HaveField("Log", true))
		compare("New connections, with the log", "connect")
		with.Router("prod").Patch("spec: {connectionLog: false}")
	})

	It("memory with 10,000 peers and 3,000 resources", func() {
		with.restartRouter(1)
		expectPages(dev.Host, 80, withIP)
		with.waitForTable(HaveField("Log", false))
		bed.StopOperator()
		large, agent := testenv.Must(table.Decode(with.tableSecret().Get().Data[table.Key])), with.agent()
		addPeersAndResources(large, 10_000, 3_000)
		give := func(what string) {
			encoded := large.Encode()
			with.tableSecret().Edit(func(secret *corev1.Secret) { secret.Data[table.Key] = encoded })
			with.Kubectl("annotate", "--overwrite", "pod", with.RouterPods("prod")[0].Name, workload.TableAnnotation+"="+table.Digest(encoded))
			with.waitForTable(HaveField("Resources", HaveLen(len(large.Resources))))
			dev.Run(testbed.EchoPath(), "connect", at(withIP, 7000), "3s")
			testenv.Must(with.askAgent("/metrics"))
			mebibytes := func(field string) float64 { return testenv.Must(strconv.ParseFloat(agent.Status(field), 64)) / 1024 }
			AddReportEntry("Memory, "+what, fmt.Sprintf("%.1f MiB of its own, and %.1f MiB of its program's file. The table has %d KiB", mebibytes("RssAnon"), mebibytes("RssFile")+mebibytes("RssShmem"), len(encoded)>>10))
		}
		give("with the table")
		large.Log, large.Groups[len(large.Groups)-1] = true, large.Groups[len(large.Groups)-1][1:]
		give("after a revocation, with the log")
		large.Cluster = []netip.Prefix{netip.MustParsePrefix("10.96.0.0/12"), netip.MustParsePrefix(testbed.PodRangeIPv4)}
		give("with an exit node too")
	})
})

// addPeersAndResources puts each peer in two of 50 groups, and gives each resource a policy of its own.
func addPeersAndResources(t *table.Table, peers, resources int) {
	const groups = 50
	random, first := rand.New(rand.NewPCG(1, 1)), len(t.Groups)
	t.Groups = append(t.Groups, make([][]int32, groups)...)
	for i := range peers {
		for _, group := range []int{i % groups, (i + 7) % groups} {
			t.Groups[first+group] = append(t.Groups[first+group], int32(len(t.Peers)))
		}
		ipv6 := [16]byte{0xfd, 0x42}
		binary.BigEndian.PutUint64(ipv6[8:], random.Uint64())
		t.Peers = append(t.Peers, table.Peer{
			IPv4: netip.AddrFrom4([4]byte{100, 127, byte(i >> 8), byte(i)}), IPv6: netip.AddrFrom16(ipv6),
			ID: fmt.Sprintf("d4k%017x", random.Uint64()), Device: fmt.Sprintf("laptop-%x", random.Uint32()), Person: fmt.Sprintf("person.%x@example.com", random.Uint32()),
		})
	}
	for i := range resources {
		t.Grants = append(t.Grants, table.Grant{
			Policy: fmt.Sprint("AccessPolicy team/networkresource-service-", i), SourceIDs: []string{fmt.Sprintf("d4k%017x", i%groups)},
			Groups: []int32{int32(first + i%groups)}, Resources: []int32{int32(len(t.Resources))},
			Ports: []table.Ports{{Protocol: table.TCP, First: uint16(8000 + i%5), Last: uint16(8000 + i%5)}},
		})
		t.Resources = append(t.Resources, table.Resource{
			ID: fmt.Sprintf("d4k%017x", random.Uint64()), Name: fmt.Sprint("prod/team/service-", i), Prefix: netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 100, byte(i >> 6), byte(i << 2)}), 32),
		})
	}
}
