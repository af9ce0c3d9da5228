package e2e_test

import (
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Revocation: on a NetBird where overlapping resource writes lose group membership,", func() {
	var (
		env  *testenv.Env
		race *faultproxy.MembershipRace
	)
	BeforeEach(func() {
		env = testenv.NewWithRouter(testenv.Options{Operator: testenv.WithoutPolls})
		race = &faultproxy.MembershipRace{Latency: 100 * time.Millisecond}
		env.Proxy.Add(faultproxy.Rule{Fault: race})
	})
	members := func() []netbirdserver.ResourceRef {
		return testenv.Must(env.NetBird.Groups().Get(env.Ctx, env.GroupID("guests"))).Resources
	}

	It("many resources join a group at once, and leave it at once, with no change lost", func() {
		const resources = 12
		declareAllAtOnce := func(groups string) {
			GinkgoHelper()
			env.StopOperator()
			for i := range resources {
				env.DeclareResource(fmt.Sprint("host-", i), "address: 192.0.2.%d, groups: [%s]", i, groups)
			}
			env.StartOperator()
			env.WaitAllReady()
			Expect(race.Lost()).To(BeZero(), "writes that change a group's members should go one at a time")
		}
		declareAllAtOnce("{name: guests}")
		Expect(members()).To(HaveLen(resources))
		declareAllAtOnce("")
		Expect(members()).To(BeEmpty())
	})

	It("a removal that is lost to someone else's write is seen in the reply, and made again without a poll", func() {
		resource := env.DeclareResource("ours", "address: 192.0.2.1, groups: [{name: guests}]")
		ours := resource.WaitReady().Status

		// Their create stays in progress until NetBird has carried out the operator's first update.
		theirsBegun, oursDone := make(chan struct{}), make(chan struct{})
		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost}, Once: true, After: func(faultproxy.Request) {
			close(theirsBegun)
			select {
			case <-oursDone:
			case <-env.Ctx.Done():
			}
		}})
		env.Proxy.Add(faultproxy.Rule{
			Match: faultproxy.Match{Method: http.MethodPut, Path: "/api/networks/*/resources/" + ours.ResourceID}, Once: true,
			After: func(faultproxy.Request) { close(oursDone) },
		})
		theirs := netbirdserver.Resource{Name: "theirs", Address: "192.0.2.2", Groups: netbirdserver.IDs{env.GroupID("guests")}}
		created := make(chan error, 1)
		go func() {
			_, err := netbirdserver.NewDashboard(env.Proxy.URL).Resources(ours.NetworkID).Create(env.Ctx, theirs)
			created <- err
		}()
		Eventually(theirsBegun).Should(BeClosed())

		resource.Patch("spec: {groups: null}")
		Eventually(created).Should(Receive(Succeed()))
		Expect(race.Lost()).To(BeNumerically(">", 0))
		resource.WaitReady()
		Expect(members()).To(ConsistOf(HaveField("ID", Not(Equal(ours.ResourceID)))))
	})
})
