package e2e_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var _ = Describe("Access: over random specs and edits, the account grants what the specs say", func() {
	for _, seed := range []uint64{1, 2} {
		It(fmt.Sprint("with seed ", seed), func() { runRandomEdits(seed, 15) })
	}
	for _, seed := range soakSeeds() {
		It(fmt.Sprint("at length, with SOAK_SEED=", seed), Label("soak"), func() { runRandomEdits(seed, 100) })
	}
})

func runRandomEdits(seed uint64, rounds int) {
	env := testenv.NewWithRouter(testenv.Options{Namespaces: 2, Operator: testenv.WithoutPolls}).In(1)
	env.DeleteDefaultPolicy()
	env.AddPostureCheck("recent")
	env.Allow(v1alpha1.AllowedAddressesAnnotation, "*")
	env.Allow(v1alpha1.AllowedMemberGroupsAnnotation, "*")
	before := env.Account()
	editor := newRandomEditor(env, seed)

	editor.writeAll()
	grants := editor.waitForAgreement()
	for range rounds {
		// Several edits in a row reach the operator while it is still working on the first.
		for range pick(editor, 1, 1, 3) {
			editor.edit()
		}
		grants += editor.waitForAgreement()
	}
	Expect(grants).To(BeNumerically(">", 0), "the specs never granted anything")

	env.Kubectl("delete", "netbird", "--all", "--timeout=1m")
	Eventually(env.Account).Should(Equal(before))
}

// waitForAgreement returns how many of the questions the specs answer with yes.
func (e *randomEditor) waitForAgreement() (grants int) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		for _, object := range testenv.Must(e.env.Cluster.OperatorObjects(e.env.Ctx, e.env.Namespace)) {
			g.Expect(testenv.Must(cluster.ReadStatus(&object)).Current()).To(BeTrue(), "%s is not reconciled", object.GetName())
		}
		account := e.env.Account()
		var wrong []string
		grants, wrong = e.compareAccess(account)
		wrong = append(e.compareNames(account), wrong...)
		g.Expect(wrong[:min(len(wrong), 10)]).To(BeEmpty(), "%d answers differ", len(wrong))
	}).Should(Succeed())
	return grants
}

func (e *randomEditor) compareNames(account netbirdserver.Account) (wrong []string) {
	names := slices.Clone(resourceNames)
	for _, service := range serviceNames {
		names = append(names, service+"."+e.env.Namespace)
	}
	for _, name := range names {
		if got, want := reach.LaptopIn(account).Resolve(name+"."+testenv.ZoneDomain), e.model.resolve(name); !slices.Equal(got, want) {
			wrong = append(wrong, fmt.Sprintf("%s resolves to %v, and by the specs to %v", name, got, want))
		}
	}
	return wrong
}

func (e *randomEditor) compareAccess(account netbirdserver.Account) (grants int, wrong []string) {
	addresses := append([]string{"192.0.2.1", "192.0.2.2", "2001:db8::1", "db.example.com", "www.example.com"}, e.serviceIPs...)
	for _, service := range serviceNames {
		addresses = append(addresses, service+"."+e.env.Namespace+".svc.cluster.local")
	}
	probes := []reach.Traffic{reach.ICMP()}
	for _, port := range []int{22, 53, 79, 80, 85, 90, 91, 443} {
		probes = append(probes, reach.TCP(port), reach.UDP(port))
	}
	for _, group := range groupNames {
		for _, passes := range [][]string{nil, {"managed"}, {"recent"}, {"managed", "recent"}} {
			actual, specified := reach.LaptopIn(account, group).Passing(passes...), modelLaptop{group, passes}
			compare := func(to string, traffic reach.Traffic, got, want bool) {
				if want {
					grants++
				}
				if got != want {
					wrong = append(wrong, fmt.Sprintf("%s passing %v to %s on %s: the specs say %t", group, passes, to, traffic, want))
				}
			}
			for _, traffic := range probes {
				for _, to := range addresses {
					compare(to, traffic, actual.Reaches(to, traffic), e.model.reaches(specified, to, traffic))
				}
				for _, to := range groupNames {
					compare(to, traffic, actual.ReachesPeersOf(to, traffic), e.model.reachesPeersOf(specified, to, traffic))
				}
			}
		}
	}
	return grants, wrong
}
