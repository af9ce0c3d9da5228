package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// appliedKey is a SetupKey as a user meets it: in Kubernetes, in its Secret and in NetBird.
type appliedKey struct {
	testenv.Handle[*v1alpha1.SetupKey]
	secret testenv.Handle[*corev1.Secret]
	env    *testenv.Env
}

func applyKey(env *testenv.Env, name, spec string) appliedKey {
	GinkgoHelper()
	env.Apply(testenv.Manifest("SetupKey", name, "name: "+name+", "+spec))
	return appliedKey{env.SetupKey(name), env.Secret("setup-key-" + name), env}
}

func (k appliedKey) inNetBird() []netbirdserver.SetupKey {
	return slices.DeleteFunc(testenv.Must(k.env.NetBird.SetupKeys().List(k.env.Ctx)), func(key netbirdserver.SetupKey) bool {
		return !strings.HasPrefix(key.Name, k.Key.Name+" [")
	})
}

func (k appliedKey) enrol() (netbirdserver.EnrolledPeer, error) {
	return k.env.NetBird.Enroll(k.env.Ctx, string(k.secret.Get().Data["setup-key"]), "machine")
}

// waitReplaced waits until another key is the only one, and checks that the Secret holds it.
func (k appliedKey) waitReplaced(oldID string) netbirdserver.SetupKey {
	GinkgoHelper()
	Eventually(k.Fetch).Should(HaveField("Status.SetupKeyID", Not(BeElementOf(oldID, ""))))
	newID := k.WaitReady().Status.SetupKeyID
	Eventually(k.inNetBird).Should(ConsistOf(HaveField("ID", newID)))
	Expect(k.enrol()).Error().NotTo(HaveOccurred())
	return k.inNetBird()[0]
}

var _ = Describe("A SetupKey", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{}) })

	It("keeps a key and its Secret, and deletes both", func() {
		byName, byID := env.AddGroup("by-name"), env.AddGroup("by-id")
		key := applyKey(env, "ci", `ephemeral: true, allowExtraDnsLabels: true, usageLimit: 5, duration: 720h,
			autoGroups: [{name: by-name}, {name: by-name}, {name: All}, {id: `+byID.ID+`}, {localRef: {name: local}}]`)
		Expect(key.WaitReconciling(v1alpha1.ReasonGroupNotFound)).To(ContainSubstring("local"))
		Expect(key.inNetBird()).To(BeEmpty())

		env.Declare("Group", "local", "name: by-reference")
		groups := []string{byName.ID, byID.ID, env.Group("local").WaitReady().Status.GroupID}
		ready := key.WaitReady()
		Expect(ready.Finalizers).To(ConsistOf("finalizers.netbird.io/setupkey"))
		Expect(key.inNetBird()).To(ConsistOf(And(
			HaveField("ID", ready.Status.SetupKeyID), HaveField("Type", netbirdserver.KeyReusable), HaveField("UsageLimit", 5),
			HaveField("Ephemeral", true), HaveField("AllowExtraDNSLabels", true), HaveField("AutoGroups", ConsistOf(groups)),
			HaveField("Expires", BeTemporally("~", ready.Status.ExpiresAt.Time, time.Second)),
		)))
		Expect(ready.Status.ExpiresAt.Time).To(BeTemporally("~", time.Now().Add(720*time.Hour), 5*time.Minute))
		Expect(ready.Status.RenewsAt.Time).To(BeTemporally("~", time.Now().Add(480*time.Hour), 5*time.Minute))
		Expect(ready.Status.SecretName).To(Equal("setup-key-ci"))
		Expect(metav1.IsControlledBy(key.secret.Get(), ready)).To(BeTrue())
		Expect(env.NetBird.Peers().Get(env.Ctx, testenv.Must(key.enrol()).ID)).To(HaveField("Groups", ContainElements(groups)))

		key.DeleteAndWait()
		key.secret.WaitGone()
		Expect(key.inNetBird()).To(BeEmpty())
	})

	It("changes a key's groups in place", func() {
		id := applyKey(env, "regrouped", "").WaitReady().Status.SetupKeyID
		group := env.AddGroup("added")
		key := applyKey(env, "regrouped", "autoGroups: [{name: added}]")
		Expect(key.WaitReady().Status).To(And(HaveField("GroupIDs", ConsistOf(group.ID)), HaveField("ExpiresAt", BeNil())))
		Expect(key.inNetBird()).To(ConsistOf(And(HaveField("ID", id), HaveField("AutoGroups", ConsistOf(group.ID)))))
	})

	DescribeTable("replaces its key after",
		func(name string, spoil func(key appliedKey, id string)) {
			key := applyKey(env, name, "")
			id := key.WaitReady().Status.SetupKeyID
			spoil(key, id)
			key.waitReplaced(id)
		},
		Entry("the loss of the Secret", "lost", func(key appliedKey, _ string) { key.secret.Delete() }),
		Entry("the loss of the Secret's entry", "emptied", func(key appliedKey, _ string) { key.secret.Patch("data: null") }),
		Entry("damage past the five characters that NetBird shows", "damaged", func(key appliedKey, _ string) {
			key.secret.Edit(func(secret *corev1.Secret) { secret.Data["setup-key"] = append(secret.Data["setup-key"], '\n') })
		}),
		Entry("a revocation", "revoked", func(_ appliedKey, id string) {
			testenv.Must(env.NetBird.SetupKeys().Edit(env.Ctx, id, func(key *netbirdserver.SetupKey) { key.Revoked = true }))
		}),
		Entry("a deletion in the dashboard", "deleted", func(_ appliedKey, id string) {
			Expect(env.NetBird.SetupKeys().Delete(env.Ctx, id)).To(Succeed())
		}),
	)

	It("replaces its key for a field that NetBird cannot update", func() {
		key := applyKey(env, "edited", "")
		id := key.WaitReady().Status.SetupKeyID
		key.Patch(`spec: {name: "edited [2]"}`)
		Expect(key.waitReplaced(id)).To(HaveField("Name", HavePrefix("edited [2] ")))
	})

	It("ends when its usageLimit is used up, until the spec changes", func() {
		key := applyKey(env, "once", "usageLimit: 1")
		id := key.WaitReady().Status.SetupKeyID
		testenv.Must(key.enrol())
		key.WaitStalled(v1alpha1.ReasonKeyUsedUp)

		By("not starting afresh when the Secret is lost")
		key.secret.Delete()
		env.WaitPolls(1)
		Expect(key.inNetBird()).To(ConsistOf(HaveField("ID", id)))
		Expect(key.Get().Status.Ended).To(Equal(v1alpha1.KeyUsedUp))

		applyKey(env, "once", "usageLimit: 3").waitReplaced(id)
	})

	It("never overwrites or deletes someone else's Secret", func() {
		theirs := env.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: setup-key-clash}, stringData: {setup-key: theirs}}`)[0]
		key := applyKey(env, "clash", "")
		Expect(key.WaitStalled(v1alpha1.ReasonSecretConflict)).To(ContainSubstring("setup-key-clash"))
		Eventually(key.Events).Should(testenv.HaveEvent(corev1.EventTypeWarning, v1alpha1.ReasonSecretConflict))
		Expect(key.inNetBird()).To(BeEmpty())
		key.DeleteAndWait()
		Expect(key.secret.Get().ResourceVersion).To(Equal(theirs.GetResourceVersion()))

		By("carrying on once that Secret is gone")
		applyKey(env, "clash", "").WaitStalled(v1alpha1.ReasonSecretConflict)
		key.secret.Delete()
		key.waitReplaced("")
	})

	It("stalls on a duration that overflows", func() {
		key := applyKey(env, "forever", "duration: 99999999999h")
		Expect(key.WaitStalled(v1alpha1.ReasonInvalidSpec)).To(ContainSubstring("duration"))
		Expect(key.inNetBird()).To(BeEmpty())
	})
})

var _ = Describe("A SetupKey with a duration", Label("core"), func() {
	It("is renewed at two thirds with an overlap, or ends with Never, without waiting for a poll", func() {
		env := testenv.New(testenv.Options{Operator: testenv.WithoutPolls})
		renewed := applyKey(env, "renewed", "duration: 12s, renewalOverlap: 3s")
		first := renewed.WaitReady().Status
		ending := applyKey(env, "ending", "duration: 3s, renewal: Never")

		deletions := func() faultproxy.Requests {
			return env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodDelete, Path: "/api/setup-keys/" + first.SetupKeyID})
		}
		Eventually(deletions).ShouldNot(BeEmpty())
		creations := slices.DeleteFunc(env.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost}),
			func(request faultproxy.Request) bool { return !strings.Contains(request.Body, "renewed") })
		Expect(len(creations)).To(BeNumerically(">=", 2))
		// Load can only delay these, so they have lower bounds. The operator keeps times in whole seconds.
		Expect(first.ExpiresAt.Sub(first.RenewsAt.Time)).To(BeNumerically(">=", 3*time.Second))
		Expect(creations[1].Time.Sub(creations[0].Time)).To(BeNumerically(">=", 6*time.Second))
		Expect(deletions()[0].Time.Sub(creations[0].Time)).To(BeNumerically(">=", 9*time.Second))
		Expect(deletions()[0].Time).To(BeTemporally(">", creations[1].Time))
		Eventually(renewed.enrol).Should(HaveField("Name", "machine"))

		ending.WaitStalled(v1alpha1.ReasonKeyExpired)
		Expect(ending.inNetBird()).To(ConsistOf(And(HaveField("ID", ending.Get().Status.SetupKeyID), HaveField("State", "expired"))))
	})
})
