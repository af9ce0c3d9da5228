package e2e_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

var _ = Describe("Resilience: the token and the setup keys", func() {
	// A Secret is written as JSON, which holds a key in base64, or as protobuf, which holds it as it is.
	keyInSecret := regexp.MustCompile(`"setup-key":"([A-Za-z0-9+/=]{48})"|([0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12})`)

	// keysWritten finds every key that the operator tried to save, whether or not that worked.
	keysWritten := func(writes []operator.Write) (keys []string) {
		for _, write := range writes {
			if found := keyInSecret.FindStringSubmatch(write.Body); write.Resource == "secrets" && found != nil {
				decoded := testenv.Must(base64.StdEncoding.DecodeString(found[1]))
				keys = append(keys, string(decoded)+found[2])
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(keys)))
	}

	// disguises are the ways in which Go prints text or bytes.
	disguises := func(secret string) []string {
		raw := []byte(secret)
		return []string{secret, base64.RawStdEncoding.EncodeToString(raw), hex.EncodeToString(raw), strings.Trim(fmt.Sprintf("%d", raw), "[]")}
	}

	It("appear in no log, Event, status or metric of a full run with faults", func() {
		env := testenv.NewWithLookalikes(testenv.Options{KubeProxy: true, Operator: func(o *operator.Options) { o.LogLevel = "debug" }})
		var metrics strings.Builder
		scrape := func() {
			GinkgoHelper()
			scraped := testenv.Must(env.Operator.Metrics(env.Ctx))
			metrics.WriteString(scraped.Text)
		}

		By("creating, while Secrets cannot be written and a key's reply is cut short")
		env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Method: http.MethodPost, Path: "/api/setup-keys"}, Once: true, Fault: faultproxy.TruncateBody()})
		inject, verify := testenv.FailSecretWrite(env)
		new(testenv.WriteInjector).During(env, inject, math.MaxInt16, func() { env.RunPhase(testenv.PhaseCreate) })
		verify()

		By("updating, against a server that echoes the token")
		for _, status := range []int{http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusUnauthorized, http.StatusBadGateway} {
			echo := fmt.Sprintf(`{"message":"refused %s, or %s","code":%d}`, env.NetBird.Token, strings.ToLower(env.NetBird.Token), status)
			env.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, Once: true, Fault: faultproxy.Reply(status, "application/json", echo)})
		}
		env.RunPhase(testenv.PhaseUpdate)

		By("losing a Secret and damaging another")
		env.Secret("setup-key-ci").Delete()
		env.Secret("setup-key-kiosks").Patch(fmt.Sprintf(`stringData: {setup-key: "X%s"}`, env.Secret("setup-key-kiosks").Get().Data["setup-key"]))
		env.WaitConverged()

		By("giving it a deleted token, and then a file that holds more than a token")
		dead := testenv.Must(env.NetBird.NewToken(env.Ctx, netbirdserver.RoleAdmin))
		Expect(env.NetBird.DeleteUser(env.Ctx, dead.UserID)).To(Succeed())
		env.SetToken(dead.Token)
		env.WaitUnsynced("TokenInvalid")
		env.SetToken("Token " + env.NetBird.Token)
		Eventually(env.Operator.Logs).Should(ContainSubstring("give the token alone"))
		scrape()

		By("restarting with the token as a flag, and deleting")
		env.Operator.Options.APIKeyFile, env.Operator.Options.APIKey = "", env.NetBird.Token
		env.StartOperator()
		env.RunPhase(testenv.PhaseDelete)
		scrape()
		env.StopOperator()

		// Every Event and status that ever existed went through the proxy.
		writes, published := env.KubeProxy.Writes(), &strings.Builder{}
		for _, write := range writes {
			if write.Resource != "secrets" {
				fmt.Fprintln(published, write, write.Body)
			}
		}
		keys := keysWritten(writes)
		Expect(len(keys)).To(BeNumerically(">=", 6), "three keys and their replacements should be known")
		Expect(published.String()).To(And(ContainSubstring("/events"), ContainSubstring("/status"), ContainSubstring("refused")))
		Expect(metrics.String()).To(ContainSubstring("netbird_operator_api_requests_total"))
		Expect(strings.ToLower(env.Operator.Logs())).To(ContainSubstring("debug"))

		for place, text := range map[string]string{"logs": env.Operator.Logs(), "Kubernetes objects": published.String(), "metrics": metrics.String()} {
			text = strings.ToLower(text)
			for _, secret := range append(keys, env.NetBird.Token, dead.Token) {
				for _, form := range disguises(secret) {
					if at := strings.Index(text, strings.ToLower(form)); at >= 0 {
						Fail(fmt.Sprintf("the %s hold a secret, after: %s", place, text[max(0, at-300):at]))
					}
				}
			}
		}
	})
})
