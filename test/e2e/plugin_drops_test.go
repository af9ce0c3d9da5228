package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The plugin, beside a policy that drops", func() {
	It("suspects it only if it drops the group that is let in", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		env.DeclareService("web")
		env.Apply(webBackend)
		env.DeclareResource("web", "serviceRef: {name: web}, access: [{from: [{name: devs}]}]").WaitReady()
		env.AddLaptop("laptop", env.GroupID("devs"))
		user := env.PluginWithToken(env.PluginReader("reader", env.Namespace))
		drop := func(sources netbirdserver.IDs) {
			testenv.Must(env.NetBird.Policies().Create(env.Ctx, netbirdserver.Policy{Name: "deny", Enabled: true, Rules: []netbirdserver.Rule{{
				Enabled: true, Action: "drop", Protocol: "all", Sources: sources,
				DestinationResource: &netbirdserver.ResourceRef{ID: env.RemoteResource("web").ID, Type: "host"},
			}}}))
		}

		drop(netbirdserver.IDs{env.AddGroup("visitors").ID})
		Eventually(user.Run).WithArguments("why", "web").Should(HaveField("Status", 0))
		drop(env.RemotePolicies("networkresource-web")[0].Rules[0].Sources)
		Expect(user.Run("why", "web")).To(And(HaveField("Status", 1), HaveField("Stdout", ContainSubstring("but another drops devs on all ports"))))
	})
})
