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
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/legacy"
)

// laptopDependencies lists what laptops depend on: each address that a connected peer routes, with the groups
// that open it up; each record; and each valid key.
func laptopDependencies(account netbirdserver.Account) (service []string) {
	for _, resource := range account.Resources {
		routed := slices.ContainsFunc(account.Routers, func(router netbirdserver.Router) bool {
			return router.Enabled && router.NetworkID == resource.NetworkID && slices.ContainsFunc(account.Peers, func(peer netbirdserver.Peer) bool {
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
		dir := testenv.Must(cluster.RepositoryPath("..", "shared", "compat"))
		if _, err := os.Stat(dir); err != nil {
			Skip("there is no recorded installation in " + dir)
		}
		return legacy.Read(dir)
	}

	// watchService returns what laptops had after each NetBird write so far.
	watchService := func(env *testenv.Env) func() [][]string {
		var (
			mu   sync.Mutex
			seen [][]string
		)
		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, After: func(faultproxy.Request) {
			// A failed reading shows as an empty service.
			account, _ := env.NetBird.Snapshot(env.Ctx)
			mu.Lock()
			defer mu.Unlock()
			seen = append(seen, laptopDependencies(account))
		}})
		return func() [][]string {
			mu.Lock()
			defer mu.Unlock()
			return slices.Clone(seen)
		}
	}

	expectOneRollout := func(env *testenv.Env, router string) {
		GinkgoHelper()
		Eventually(env.Pods).Should(And(HaveLen(2), HaveEach(HaveField("Spec", And(
			HaveField("Containers", ConsistOf(HaveField("Name", "netbird"), HaveField("Name", "router-agent"))),
			HaveField("InitContainers", BeEmpty()),
			HaveField("ServiceAccountName", "default"),
		)))))
		// The old pods have no preStop hook, so their peers are left for the operator to delete.
		Eventually(func() []netbirdserver.Peer {
			return slices.DeleteFunc(env.Account().Peers, func(peer netbirdserver.Peer) bool { return env.Foreign[peer.ID] != "" })
		}).Should(And(HaveLen(2), HaveEach(HaveField("Connected", true))))
		env.WaitAllReady()
		env.ExpectRest()
		var replicaSets appsv1.ReplicaSetList
		Expect(env.Client.List(env.Ctx, &replicaSets, client.InNamespace(env.Namespace))).To(Succeed())
		Expect(replicaSets.Items).To(HaveLen(2))
		Expect(env.Deployment("networkrouter-" + router).Get().Annotations).To(HaveKeyWithValue("deployment.kubernetes.io/revision", "2"))
	}

	DescribeTable("keeps ids, keys, routes and records throughout, with one rolling update", func(installation func() legacy.Installation, router string, ignored []string) {
		picture := installation()
		env := testenv.NewWithLookalikes(testenv.Options{OperatorStopped: true, KubeProxy: true})
		picture.Load(env)
		stable, service := env.StableIDs(), laptopDependencies(env.Account())
		Expect(service).To(ContainElement(HavePrefix("route ")))
		secret := env.Secret("setup-key-networkrouter-" + router)
		key, seen := secret.Get().Data, watchService(env)

		env.StartOperator()
		warning := env.Router(router).WaitCondition("Warning", metav1.ConditionTrue, v1alpha1.ReasonOverrideIgnored)
		for _, container := range ignored {
			Expect(warning.Message).To(ContainSubstring(container))
		}
		expectOneRollout(env, router)

		Expect(seen()).To(HaveEach(ConsistOf(service)))
		Expect(env.Proxy.Requests().Matching(faultproxy.Match{Method: "POST"})).To(BeEmpty())
		Expect(env.StableIDs()).To(Equal(stable))
		Expect(secret.Get().Data).To(Equal(key))

		By("losing status, after which the markers that were written find it all again")
		backup := env.Backup()
		env.LoseCluster()
		env.Restore(backup)
		env.StartOperator()
		env.WaitAllReady()
		Expect(env.StableIDs()).To(Equal(stable))
		env.ExpectForeignUntouched()
	},
		Entry("of an installation built in code", legacy.Example, "edge", []string{"resolv-conf", "kube-egress-forwarder"}),
		Entry("of a recorded installation", recorded, "prod", []string{"resolv-conf"}),
	)
})
