package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("The operator's log", func() {
	const plannedChange, netBirdRequest = "Planned change", "NetBird request"
	linesOf := func(env *testenv.Env, message string) (lines []string) {
		for line := range strings.Lines(env.Operator.Logs()) {
			var entry struct{ Msg string }
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == message {
				lines = append(lines, line)
			}
		}
		return lines
	}

	It("shows each planned change and each request at debug level, and no token or key", func() {
		env := testenv.NewWithScenario(testenv.Options{Operator: func(o *operator.Options) {
			testenv.WithoutPolls(o)
			o.LogLevel = "debug"
		}})
		By("repairing a group, which has the audit log read outside any pass")
		devs := env.Group("devs")
		testenv.Must(env.NetBird.Groups().Edit(env.Ctx, devs.Get().Status.GroupID, func(g *netbirdserver.Group) { g.Name = "renamed" }))
		devs.Patch("metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}")
		Eventually(devs.Events).Should(testenv.HaveEvent(corev1.EventTypeNormal, "Repaired"))

		secrets := []string{env.NetBird.Token}
		for _, phase := range []testenv.Phase{testenv.PhaseUpdate, testenv.PhaseDelete} {
			for _, key := range []string{"ci", "kiosks", "networkrouter-prod"} {
				secrets = append(secrets, string(env.Secret("setup-key-" + key).Get().Data[v1alpha1.SetupKeySecretKey]))
			}
			env.RunPhase(phase)
		}

		Eventually(func(g Gomega) {
			requests, logged := env.Proxy.Requests(), linesOf(env, netBirdRequest)
			g.Expect(logged).To(HaveLen(len(requests)), "each request should have one line")
			for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
				lines := slices.DeleteFunc(slices.Clone(logged), func(line string) bool { return !strings.Contains(line, `"`+method) })
				g.Expect(lines).To(HaveLen(len(requests.Matching(faultproxy.Match{Method: method}))), "lines for %s", method)
			}
			g.Expect(len(linesOf(env, plannedChange))).To(BeNumerically(">=", len(requests.Writes())), "each write should have been planned")
		}).Should(Succeed())
		log := strings.ToLower(env.Operator.Logs())
		for i, secret := range secrets {
			Expect(strings.Count(log, strings.ToLower(secret))).To(BeZero(), "the log holds secret %d, where 0 is the token", i)
		}
	})

	It("shows neither at the default level", func() {
		env := testenv.New(testenv.Options{})
		env.Declare("Group", "devs", "name: devs")
		env.Group("devs").WaitReady()
		env.StopOperator()
		Expect(env.Operator.Logs()).To(And(Not(BeEmpty()), Not(ContainSubstring(plannedChange)), Not(ContainSubstring(netBirdRequest))))
	})
})
