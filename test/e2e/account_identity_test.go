package e2e_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The token of another account", func() {
	It("changes nothing, ends nothing and frees no finalizer, until the move is confirmed", func() {
		env := testenv.NewWithGroups(testenv.Options{OperatorStopped: true})
		other := testenv.NewWithGroups(testenv.Options{OperatorStopped: true})
		// One URL serves both accounts, as NetBird Cloud's does.
		cloud := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			account := env
			if strings.HasSuffix(r.In.Header.Get("Authorization"), other.NetBird.Token) {
				account = other
			}
			r.SetURL(testenv.Must(url.Parse(account.Proxy.URL)))
		}})
		DeferCleanup(cloud.Close)
		DeferCleanup(env.StopOperator)
		env.Operator.Options.ManagementURL = cloud.URL
		env.StartOperator()
		env.Declare("SetupKey", "ci", "name: ci")
		env.Declare("Group", "doomed", "name: doomed")
		grant := env.DeclarePolicy("grant", "rules: [{from: [{name: devs}], to: [{group: {name: ops}}], ports: [{port: 22}]}]")
		env.WaitAllReady()
		home, key := grant.Get().Status.AccountID, env.Secret("setup-key-ci").Get().Data

		env.SetToken(other.NetBird.Token)
		env.WaitUnsynced(v1alpha1.ReasonAccountMismatch)
		env.Group("doomed").Delete()
		grant.Patch(expiresIn(-time.Minute))
		for range 2 {
			mismatch := env.SetupKey("ci").WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonAccountMismatch)
			Expect(mismatch.Message).To(ContainSubstring("--previous-account=" + home))
			grant.WaitNotReady("")
			env.Group("doomed").WaitNotReady("")
			for _, kind := range []model.LabelValue{"setupkey", "group", "accesspolicy"} {
				passes := func() float64 {
					return env.Metric("controller_runtime_reconcile_total", model.LabelSet{"controller": kind})
				}
				Eventually(passes).Should(BeNumerically(">", passes()+1))
			}
			Expect(other.Proxy.Requests().Writes()).To(BeEmpty())
			Expect(env.Secret("setup-key-ci").Get().Data).To(Equal(key))
			env.StartOperator()
		}

		By("going on with the right token")
		env.SetToken(env.NetBird.Token)
		env.Group("doomed").WaitGone()
		grant.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionTrue, v1alpha1.ReasonExpired)
		Expect(env.RemotePolicies("grant")).To(BeEmpty())

		By("moving")
		env.StopOperator()
		env.SetToken(other.NetBird.Token)
		env.Operator.Options = withArgs(env.Operator.Options, "--previous-account="+home)
		env.StartOperator()
		Eventually(env.SetupKey("ci").Fetch).Should(HaveField("Status.AccountID", Not(Equal(home))))
		Eventually(other.KeyIDs).Should(HaveLen(1))
		env.WaitAllReady()
	})
})

var _ = Describe("The token's end", func() {
	It("is a metric, and a warning from 30 days before and on a policy that would outlast it", func() {
		env := testenv.NewWithRouter(testenv.Options{})
		const metric = "netbird_operator_token_expiry_timestamp_seconds"
		end := func() time.Time { return time.Unix(int64(env.Metric(metric, nil)), 0) }
		Eventually(end).Should(BeTemporally(">", time.Now().AddDate(0, 0, 30)))
		policy := env.DeclarePolicy("long", "rules: [{from: [{name: devs}], to: [{group: {name: ops}}], ports: [{port: 22}]}]")
		policy.Patch(expiresIn(20 * 24 * time.Hour))
		Expect(policy.WaitReady().Status.Conditions).NotTo(ContainElement(HaveField("Type", v1alpha1.WarningCondition)))

		user := testenv.Must(env.NetBird.NewToken(env.Ctx, netbirdserver.RoleAdmin))
		env.SetToken(testenv.Must(env.NetBird.AddToken(env.Ctx, user.UserID, 10)))
		Eventually(end).Should(BeTemporally("~", time.Now().AddDate(0, 0, 10), time.Hour))
		env.Router("prod").WaitWarning(v1alpha1.ReasonTokenExpiring)
		Expect(policy.WaitWarning(v1alpha1.ReasonTokenExpiring)).To(ContainSubstring("cannot end this access"))
	})
})
