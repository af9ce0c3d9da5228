package e2e_test

import (
	"context"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// useNewToken puts a new user's token in the file, which the operator must send within 10 s.
func useNewToken(env *testenv.Env, role netbirdserver.Role) netbirdserver.ServiceUser {
	GinkgoHelper()
	user := testenv.Must(env.NetBird.NewToken(env.Ctx, role))
	env.SetToken(user.Token)
	since := time.Now()
	carriesIt := func(r faultproxy.Request) bool { return r.Header.Get("Authorization") == "Token "+user.Token }
	Eventually(env.Proxy.Requests).Should(ContainElement(Satisfy(carriesIt)))
	requests := env.Proxy.Requests()
	Expect(requests[slices.IndexFunc(requests, carriesIt)].Time).To(BeTemporally("<", since.Add(10*time.Second)))
	return user
}

var _ = Describe("Resilience: the token", func() {
	It("that dies between a poll and a DELETE drops no finalizer, and a new one works within 10 s", func() {
		env := testenv.NewWithLookalikes(testenv.Options{Operator: testenv.WithoutPolls, OperatorStopped: true})
		user := testenv.Must(env.NetBird.NewToken(env.Ctx, netbirdserver.RoleAdmin))
		env.SetToken(user.Token)
		env.StartOperator()
		env.RunPhase(testenv.PhaseCreate)
		pid := env.Operator.PID()

		// Each is deleted when nothing needs it any more, so the next DELETE is its own.
		deleteWithDyingToken := func(object string) {
			GinkgoHelper()
			By("deleting " + object)
			doomed, stable, keys := user, env.StableIDs(), env.KeyIDs()
			env.Proxy.ResetRequests()
			env.Proxy.Add(faultproxy.Rule{
				Match: faultproxy.Match{Method: http.MethodDelete}, Once: true,
				Before: func(faultproxy.Request) { _ = env.NetBird.DeleteUser(env.Ctx, doomed.UserID) },
			})
			env.DeleteObject(object)
			Eventually(env.Proxy.Requests).Should(ContainElement(And(HaveField("Method", http.MethodDelete), HaveField("Status", http.StatusNotFound))))
			env.WaitUnsynced("TokenInvalid", object)
			Expect(env.StableIDs()).To(Equal(stable))
			Expect(env.KeyIDs()).To(ConsistOf(keys))

			user = useNewToken(env, netbirdserver.RoleAdmin)
			env.WaitConverged()
		}
		deleteWithDyingToken("AccessPolicy/oncall")
		deleteWithDyingToken("NetworkResource/nodes")
		deleteWithDyingToken("SetupKey/ci")
		env.DeleteObject("NetworkResource/web")
		env.WaitConverged()
		deleteWithDyingToken("NetworkRouter/prod")
		deleteWithDyingToken("DNSZone/prod")
		deleteWithDyingToken("Group/devs")
		Expect(env.Operator.PID()).To(Equal(pid))
	})

	DescribeTable("is named as the cause by every kind, and holds every finalizer, when it",
		func(reason string, role netbirdserver.Role, spoil func(*netbirdserver.Dashboard, context.Context, string) error) {
			env := testenv.NewWithScenario(testenv.Options{})
			spoilToken := func() {
				GinkgoHelper()
				if user := useNewToken(env, role); spoil != nil {
					Expect(spoil(env.NetBird.Dashboard, env.Ctx, user.UserID)).To(Succeed())
				}
			}
			everyKind := []string{"Group/devs", "SetupKey/ci", "DNSZone/prod", "NetworkRouter/prod", "NetworkResource/nodes", "AccessPolicy/oncall"}

			spoilToken()
			env.Apply(testenv.UpdatedScenario)
			env.WaitUnsynced(reason, everyKind...)
			useNewToken(env, netbirdserver.RoleAdmin)
			env.WaitConverged()

			spoilToken()
			stable, keys := env.StableIDs(), env.KeyIDs()
			env.Delete(testenv.UpdatedScenario)
			env.WaitUnsynced(reason, "SetupKey/ci", "AccessPolicy/oncall")
			env.WaitPolls(1)
			for _, object := range everyKind {
				Expect(env.Statuses()).To(HaveKey(object))
			}
			Expect(env.StableIDs()).To(Equal(stable))
			Expect(env.KeyIDs()).To(ConsistOf(keys))
			useNewToken(env, netbirdserver.RoleAdmin)
			env.WaitConverged()
		},
		Entry("is deleted", "TokenInvalid", netbirdserver.RoleAdmin, (*netbirdserver.Dashboard).DeleteUser),
		Entry("is blocked", "TokenBlocked", netbirdserver.RoleAdmin, (*netbirdserver.Dashboard).BlockUser),
		Entry("lacks the role", "TokenLacksRole", netbirdserver.RoleAuditor, nil),
	)
})
