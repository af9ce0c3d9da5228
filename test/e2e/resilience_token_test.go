package e2e_test

import (
	"context"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/drill"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// resilienceUseToken puts a new user's token in the file, which the operator must send within 10 s.
func resilienceUseToken(d *drill.Drill, role netbirdserver.Role) netbirdserver.ServiceUser {
	GinkgoHelper()
	user, err := d.NetBird.NewToken(d.Ctx, role)
	Expect(err).NotTo(HaveOccurred())
	d.SetToken(user.Token)
	since := time.Now()
	carriesIt := func(r faultproxy.Request) bool { return r.Header.Get("Authorization") == "Token "+user.Token }
	Eventually(d.Proxy.Requests).Should(ContainElement(Satisfy(carriesIt)))
	requests := d.Proxy.Requests()
	Expect(requests[slices.IndexFunc(requests, carriesIt)].Time).To(BeTemporally("<", since.Add(10*time.Second)))
	return user
}

var _ = Describe("Resilience: the token", func() {
	It("that dies between a poll and a DELETE drops no finalizer, and a new one works within 10 s", func() {
		d := drill.New(world.Options{Operator: drill.WithoutPolls, OperatorStopped: true})
		user, err := d.NetBird.NewToken(d.Ctx, netbirdserver.RoleAdmin)
		Expect(err).NotTo(HaveOccurred())
		d.SetToken(user.Token)
		d.StartOperator()
		d.Play(drill.Create)
		pid := d.Operator.PID()

		// Each is deleted when nothing needs it any more, so the next DELETE is its own.
		deleteWithDyingToken := func(object string) {
			GinkgoHelper()
			By("deleting " + object)
			doomed, lasting, keys := user, d.LastingIDs(), d.KeyIDs()
			d.Proxy.ResetRequests()
			d.Proxy.Add(faultproxy.Rule{
				Match: faultproxy.Match{Method: http.MethodDelete}, Once: true,
				Before: func(faultproxy.Request) { _ = d.NetBird.DeleteUser(d.Ctx, doomed.UserID) },
			})
			d.Remove(object)
			Eventually(d.Proxy.Requests).Should(ContainElement(And(HaveField("Method", http.MethodDelete), HaveField("Status", http.StatusNotFound))))
			d.WaitUnsynced("TokenInvalid", object)
			Expect(d.LastingIDs()).To(Equal(lasting))
			Expect(d.KeyIDs()).To(ConsistOf(keys))

			user = resilienceUseToken(d, netbirdserver.RoleAdmin)
			d.Converge()
		}
		deleteWithDyingToken("AccessPolicy/oncall")
		deleteWithDyingToken("NetworkResource/nodes")
		deleteWithDyingToken("SetupKey/ci")
		d.Remove("NetworkResource/web")
		d.Converge()
		deleteWithDyingToken("NetworkRouter/prod")
		deleteWithDyingToken("DNSZone/prod")
		deleteWithDyingToken("Group/devs")
		Expect(d.Operator.PID()).To(Equal(pid))
	})

	DescribeTable("is named as the cause by every kind, and holds every finalizer, when it",
		func(reason string, role netbirdserver.Role, spoil func(*netbirdserver.Dashboard, context.Context, string) error) {
			d := drill.Converged(world.Options{})
			spoilToken := func() {
				GinkgoHelper()
				if user := resilienceUseToken(d, role); spoil != nil {
					Expect(spoil(d.NetBird.Dashboard, d.Ctx, user.UserID)).To(Succeed())
				}
			}
			everyKind := []string{"Group/devs", "SetupKey/ci", "DNSZone/prod", "NetworkRouter/prod", "NetworkResource/nodes", "AccessPolicy/oncall"}

			spoilToken()
			d.Apply(drill.Updated)
			d.WaitUnsynced(reason, everyKind...)
			resilienceUseToken(d, netbirdserver.RoleAdmin)
			d.Converge()

			spoilToken()
			lasting, keys := d.LastingIDs(), d.KeyIDs()
			d.Delete(drill.Updated)
			d.WaitUnsynced(reason, "SetupKey/ci", "AccessPolicy/oncall")
			d.WaitPolls(1)
			for _, object := range everyKind {
				Expect(d.Statuses()).To(HaveKey(object))
			}
			Expect(d.LastingIDs()).To(Equal(lasting))
			Expect(d.KeyIDs()).To(ConsistOf(keys))
			resilienceUseToken(d, netbirdserver.RoleAdmin)
			d.Converge()
		},
		Entry("is deleted", "TokenInvalid", netbirdserver.RoleAdmin, (*netbirdserver.Dashboard).DeleteUser),
		Entry("is blocked", "TokenBlocked", netbirdserver.RoleAdmin, (*netbirdserver.Dashboard).BlockUser),
		Entry("lacks the role", "TokenLacksRole", netbirdserver.RoleAuditor, nil),
	)
})
