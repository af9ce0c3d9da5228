package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/legacy"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// resilienceService lists what laptops depend on: each address that a connected peer routes, with the groups
// that open it up; each record; and each valid key.
func resilienceService(account nb.Account) (service []string) {
	for _, resource := range account.Resources {
		routed := slices.ContainsFunc(account.Routers, func(router nb.Router) bool {
			return router.Enabled && router.NetworkID == resource.NetworkID && slices.ContainsFunc(account.Peers, func(peer nb.Peer) bool {
				return peer.Connected && slices.Contains(peer.Groups, router.PeerGroups[0])
			})
		})
		if routed && resource.Enabled {
			service = append(service, fmt.Sprint("route ", resource.ID, resource.Address, resource.Groups))
		}
	}
	for _, zone := range account.Zones {
		for _, record := range zone.Records {
			service = append(service, fmt.Sprint("record ", record, zone.Enabled, zone.DistributionGroups))
		}
	}
	for _, key := range account.SetupKeys {
		service = append(service, fmt.Sprint("key ", key.ID, key.Valid, key.AutoGroups))
	}
	return service
}

var _ = Describe("Resilience: a takeover from NetBird's own operator", func() {
	recorded := func() legacy.Installation {
		dir, err := cluster.RepositoryPath("..", "shared", "compat")
		Expect(err).NotTo(HaveOccurred())
		if _, err := os.Stat(dir); err != nil {
			Skip("there is no recorded installation in " + dir)
		}
		return legacy.Read(dir)
	}

	// watchService returns what laptops had after each NetBird write so far.
	watchService := func(d *drill.Drill) func() [][]string {
		var (
			mu   sync.Mutex
			seen [][]string
		)
		d.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, After: func(faultproxy.Request) {
			// A failed reading shows as an empty service.
			account, _ := d.NetBird.Snapshot(d.Ctx)
			mu.Lock()
			defer mu.Unlock()
			seen = append(seen, resilienceService(account))
		}})
		return func() [][]string {
			mu.Lock()
			defer mu.Unlock()
			return slices.Clone(seen)
		}
	}

	expectOneRollout := func(d *drill.Drill, router string) {
		GinkgoHelper()
		Eventually(d.Pods).Should(And(HaveLen(2), HaveEach(HaveField("Spec", And(
			HaveField("Containers", ConsistOf(HaveField("Name", "netbird"))),
			HaveField("InitContainers", BeEmpty()),
			HaveField("ServiceAccountName", "default"),
		)))))
		// The old pods have no preStop hook, so their peers are left for the operator to delete.
		Eventually(func() []nb.Peer {
			return slices.DeleteFunc(d.Account().Peers, func(peer nb.Peer) bool { return d.Bystanders[peer.ID] != "" })
		}).Should(And(HaveLen(2), HaveEach(HaveField("Connected", true))))
		d.WaitAllReady()
		d.ExpectRest()
		var replicaSets appsv1.ReplicaSetList
		Expect(d.Client.List(d.Ctx, &replicaSets, client.InNamespace(d.Namespace))).To(Succeed())
		Expect(replicaSets.Items).To(HaveLen(2))
		Expect(d.Deployment("networkrouter-" + router).Get().Annotations).To(HaveKeyWithValue("deployment.kubernetes.io/revision", "2"))
	}

	DescribeTable("keeps ids, keys, routes and records throughout, with one rolling update", func(installation func() legacy.Installation, router string, ignored []string) {
		picture := installation()
		d := drill.New(world.Options{OperatorStopped: true, KubeProxy: true})
		picture.Load(d.World)
		lasting, service := d.LastingIDs(), resilienceService(d.Account())
		Expect(service).To(ContainElement(HavePrefix("route ")))
		secret := d.Secret("setup-key-networkrouter-" + router)
		key, seen := secret.Get().Data, watchService(d)

		d.StartOperator()
		warning := d.Router(router).WaitCondition("Warning", metav1.ConditionTrue, v1alpha1.ReasonOverrideIgnored)
		for _, container := range ignored {
			Expect(warning.Message).To(ContainSubstring(container))
		}
		expectOneRollout(d, router)

		Expect(seen()).To(HaveEach(ConsistOf(service)))
		Expect(d.Proxy.Requests().Matching(faultproxy.Match{Method: "POST"})).To(BeEmpty())
		Expect(d.LastingIDs()).To(Equal(lasting))
		Expect(secret.Get().Data).To(Equal(key))

		By("losing status, after which the markers that were written find it all again")
		backup := d.Backup()
		d.LoseCluster()
		d.Restore(backup)
		d.StartOperator()
		d.WaitAllReady()
		Expect(d.LastingIDs()).To(Equal(lasting))
		d.ExpectBystandersUntouched()
	},
		Entry("of an installation built in code", legacy.Example, "edge", []string{"resolv-conf", "kube-egress-forwarder"}),
		Entry("of a recorded installation", recorded, "prod", []string{"resolv-conf"}),
	)
})
