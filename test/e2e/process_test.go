package e2e_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/netbird-operator/netbird-operator/test/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

var _ = Describe("The operator's start", Label("core"), Ordered, ContinueOnFailure, func() {
	var w *world.World
	BeforeAll(func() { w = world.New(world.Options{OperatorStopped: true}) })

	changed := func(change func(*operator.Options)) *operator.Operator {
		process := w.AddReplica()
		change(&process.Options)
		return process
	}
	runToEnd := func(change func(*operator.Options)) (exitCode int, output string) {
		GinkgoHelper()
		ctx, cancel := context.WithTimeout(w.Ctx, world.Timeout)
		defer cancel()
		process := changed(change)
		Expect(process.Launch()).To(Succeed())
		return coreMust(process.Wait(ctx)).ExitCode(), process.Logs()
	}

	It("prints its version without a token or a cluster name", func() {
		code, output := runToEnd(func(o *operator.Options) { o.APIKeyFile, o.ClusterName, o.ExtraArgs = "", "", []string{"--version"} })
		Expect(code).To(BeZero())
		Expect(output).To(MatchRegexp(`^(netbird-operator )?(dev|v?\d\S+)\n$`))
	})

	DescribeTable("fails with a short message for",
		func(named string, mistake func(*operator.Options)) {
			code, output := runToEnd(mistake)
			Expect(code).NotTo(BeZero())
			Expect(output).To(ContainSubstring(named))
			Expect(output).NotTo(Or(ContainSubstring("goroutine "), ContainSubstring("hunter2"), ContainSubstring(w.NetBird.Token)))
			Expect(strings.Count(output, "\n")).To(BeNumerically("<=", 3), output)
			Expect(w.Proxy.Requests()).To(BeEmpty())
		},
		Entry("a URL that is not HTTP", "https://host", func(o *operator.Options) {
			o.ManagementURL = strings.Replace(o.ManagementURL, "http:", "grpc:", 1)
		}),
		Entry("a URL with a password", "password", func(o *operator.Options) {
			o.ManagementURL = strings.Replace(o.ManagementURL, "//", "//me:hunter2@", 1)
		}),
		Entry("no token", "NB_API_KEY", func(o *operator.Options) { o.APIKeyFile = "" }),
		Entry("a missing token file", "token.missing", func(o *operator.Options) { o.APIKeyFile += ".missing" }),
		Entry("no cluster name", "--cluster-name", func(o *operator.Options) { o.ClusterName = "" }),
		Entry("the cluster name that every cluster has", "--cluster-name", func(o *operator.Options) { o.ClusterName = "kubernetes" }),
		Entry("a CA file without a certificate", "certificate", func(o *operator.Options) { o.CAFile = o.APIKeyFile }),
		Entry("an unknown router mode", "Rootless", func(o *operator.Options) { o.RouterMode = "Root" }),
		Entry("a negative rate limit", "--netbird-rate-limit", func(o *operator.Options) { o.RateLimit = -1 }),
		Entry("a negative sync interval", "--sync-interval", func(o *operator.Options) { o.SyncInterval = -time.Second }),
		Entry("a malformed label", "default-labels", func(o *operator.Options) { o.ExtraArgs = []string{"--default-labels=not a key=x"} }),
	)

	DescribeTable("logs in JSON, and takes the token from",
		func(name string, give func(o *operator.Options, token string)) {
			process := changed(func(o *operator.Options) {
				o.APIKeyFile = ""
				give(o, w.NetBird.Token)
			})
			Expect(process.Start(w.Ctx)).To(Succeed())
			w.Apply(coreManifest("Group", name, "name: "+name))
			w.Group(name).WaitReady()
			Expect(process.Stop()).To(Succeed())
			Expect(slices.Collect(strings.Lines(process.Logs()))).To(HaveEach(WithTransform(func(line string) (entry map[string]any, err error) {
				return entry, json.Unmarshal([]byte(line), &entry)
			}, And(HaveKey("level"), HaveKey("msg")))))
			Expect(process.Logs()).NotTo(ContainSubstring(w.NetBird.Token))
		},
		Entry("NB_API_KEY", "env", func(o *operator.Options, token string) { o.Env = []string{"NB_API_KEY=" + token + "\n"} }),
		Entry("--netbird-api-key", "flag", func(o *operator.Options, token string) { o.APIKey = token }),
	)

	It("passes its probes while NetBird is down", func() {
		outage := w.Proxy.Down()
		w.StartOperator()
		Eventually(outage.Hits).Should(BeNumerically(">=", 3))
		Expect(w.Operator.Probe(w.Ctx, "/healthz")).To(Succeed())
		Expect(w.Operator.Probe(w.Ctx, "/readyz")).To(Succeed())
	})
})

var _ = Describe("Leader election", Label("core"), func() {
	It("keeps a healthy standby away from NetBird until the leader hands over", func() {
		// The lease outlasts every wait here, so only its release can explain the handover.
		w := world.New(world.Options{Operator: func(o *operator.Options) { o.LeaderElect, o.LeaseDuration = true, 70*time.Second }})
		w.Apply(coreManifest("Group", "first", "name: first"))
		w.Group("first").WaitReady()
		lease := world.Object[*coordinationv1.Lease](w, "operator.netbird.io").In(w.RuntimeNamespace)
		leader := *lease.Get().Spec.HolderIdentity

		standby := w.AddReplica()
		standby.Options.Account = "standby"
		Expect(standby.Start(w.Ctx)).To(Succeed())
		Expect(standby.Probe(w.Ctx, "/healthz")).To(Succeed())
		w.WaitPolls(1)
		Expect(w.Proxy.Requests()).To(HaveEach(HaveField("Query", "")))

		w.StopOperator()
		w.Apply(coreManifest("Group", "second", "name: second"))
		w.Group("second").WaitReady()
		Expect(lease.Get().Spec.HolderIdentity).NotTo(HaveValue(Equal(leader)))
		Expect(w.Proxy.Requests().Writes()).To(HaveExactElements(HaveField("Query", ""), HaveField("Query", "account=standby")))
	})
})
