package e2e_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The operator's start", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{OperatorStopped: true}) })

	changed := func(change func(*operator.Options)) *operator.Operator {
		process := env.AddReplica()
		change(&process.Options)
		return process
	}
	runToEnd := func(change func(*operator.Options)) (exitCode int, output string) {
		GinkgoHelper()
		ctx, cancel := context.WithTimeout(env.Ctx, testenv.Timeout)
		defer cancel()
		process := changed(change)
		Expect(process.Launch()).To(Succeed())
		return testenv.Must(process.Wait(ctx)).ExitCode(), process.Logs()
	}

	It("prints its version without a token or a cluster name", func() {
		code, output := runToEnd(func(o *operator.Options) { o.APIKeyFile, o.ClusterName, o.ExtraArgs = "", "", []string{"--version"} })
		Expect(code).To(BeZero())
		Expect(output).To(MatchRegexp(`^(netbird-operator )?(dev|v?\d\S+)\n$`))
	})

	DescribeTable("fails, naming the cause in its first line, for",
		func(named string, mistake func(*operator.Options)) {
			code, output := runToEnd(mistake)
			Expect(code).NotTo(BeZero())
			firstLine, _, _ := strings.Cut(output, "\n")
			Expect(firstLine).To(ContainSubstring(named))
			Expect(output).NotTo(Or(ContainSubstring("goroutine "), ContainSubstring("hunter2"), ContainSubstring(env.NetBird.Token)))
			Expect(env.Proxy.Requests()).To(BeEmpty())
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
				give(o, env.NetBird.Token)
			})
			Expect(process.Start(env.Ctx)).To(Succeed())
			env.Apply(testenv.Manifest("Group", name, "name: "+name))
			env.Group(name).WaitReady()
			Expect(process.Stop()).To(Succeed())
			Expect(slices.Collect(strings.Lines(process.Logs()))).To(HaveEach(WithTransform(func(line string) (entry map[string]any, err error) {
				return entry, json.Unmarshal([]byte(line), &entry)
			}, And(HaveKey("level"), HaveKey("msg")))))
			Expect(process.Logs()).NotTo(ContainSubstring(env.NetBird.Token))
		},
		Entry("NB_API_KEY", "env", func(o *operator.Options, token string) { o.Env = []string{"NB_API_KEY=" + token + "\n"} }),
		Entry("--netbird-api-key", "flag", func(o *operator.Options, token string) { o.APIKey = token }),
	)

	It("passes its probes while NetBird is down, and names itself and its tenant in each request", func() {
		outage := env.Proxy.Down()
		env.Proxy.ResetRequests()
		env.Operator.Options.Account = "tenant-1"
		env.StartOperator()
		Eventually(outage.Hits).Should(BeNumerically(">=", 3))
		Expect(env.Operator.Probe(env.Ctx, "/healthz")).To(Succeed())
		Expect(env.Operator.Probe(env.Ctx, "/readyz")).To(Succeed())
		Expect(env.Proxy.Requests()).To(HaveEach(And(
			HaveField("Query", MatchRegexp("^account=tenant-1(&|$)")),
			HaveField("Header", HaveKeyWithValue("User-Agent", ConsistOf(HavePrefix("netbird-operator/")))),
		)))
	})
})

var _ = Describe("Leader election", Label("core"), func() {
	It("lets a leader that was paused past its lease write nothing", func() {
		const policies = 20
		env := testenv.NewWithGroups(testenv.Options{Operator: func(o *operator.Options) {
			o.LeaderElect, o.LeaseDuration, o.RateLimit, o.RateBurst = true, 8*time.Second, 120, 10
		}})
		standby := env.AddReplica()
		standby.Options.APIKeyFile, standby.Options.APIKey = "", testenv.Must(env.NetBird.NewToken(env.Ctx, netbirdserver.RoleAdmin)).Token
		standby.Options.RateLimit, standby.Options.RateBurst = 60_000, 1000
		env.WaitFirstPoll()
		Expect(standby.Start(env.Ctx)).To(Succeed())

		By("pausing it with grants still to send")
		manifest := backlogPolicies(policies, "{name: guests}")
		env.Apply(manifest)
		waitForGrants(env, 2)
		Expect(syscall.Kill(env.Operator.PID(), syscall.SIGSTOP)).To(Succeed())
		DeferCleanup(env.Operator.Kill)
		env.Delete(manifest)
		env.WaitAllGone()
		Expect(env.Account().Policies).To(HaveLen(1))

		env.Proxy.ResetRequests()
		Expect(syscall.Kill(env.Operator.PID(), syscall.SIGCONT)).To(Succeed())
		Eventually(env.Operator.Running).Should(BeFalse())
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		Expect(env.Account().Policies).To(HaveLen(1))
	})

	It("keeps a healthy standby away from NetBird until the leader hands over", func() {
		env := testenv.New(testenv.Options{Operator: func(o *operator.Options) { o.LeaderElect, o.LeaseDuration = true, 30*time.Second }})
		env.Declare("Group", "first", "name: first")
		env.Group("first").WaitReady()
		lease := testenv.Object[*coordinationv1.Lease](env, "operator.netbird.io").In(env.RuntimeNamespace)
		leader := *lease.Get().Spec.HolderIdentity

		standby := env.AddReplica()
		// Its own token tells its requests from the leader's.
		standby.Options.APIKeyFile, standby.Options.APIKey = "", testenv.Must(env.NetBird.NewToken(env.Ctx, netbirdserver.RoleAdmin)).Token
		sentWith := func(token string) types.GomegaMatcher {
			return HaveField("Header", HaveKeyWithValue("Authorization", ConsistOf("Token "+token)))
		}
		Expect(standby.Start(env.Ctx)).To(Succeed())
		Expect(standby.Probe(env.Ctx, "/healthz")).To(Succeed())
		env.WaitPolls(1)
		Expect(env.Proxy.Requests()).To(HaveEach(sentWith(env.NetBird.Token)))

		env.StopOperator()
		Expect(lease.Get().Spec.HolderIdentity).NotTo(HaveValue(Equal(leader)), "the lease is released, not left to expire")
		env.Declare("Group", "second", "name: second")
		env.Group("second").WaitReady()
		Expect(env.Proxy.Requests().Writes()).To(HaveExactElements(sentWith(env.NetBird.Token), sentWith(standby.Options.APIKey)))
	})
})
