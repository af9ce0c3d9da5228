package packaging

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

const temporaryPolicy = `
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: temporary}
spec:
  expiresAt: %q
  rules: [{from: [{localRef: {name: testers}}], to: [{resourceRef: {name: web}}], ports: [{port: 8080}]}]
`

const (
	prodRouter     = "{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, metadata: {name: prod}, spec: {workloadOverride: {replicas: 1}}}"
	cleanupBinding = "--selector=app.kubernetes.io/managed-by=netbird-operator"
)

// watching is a running release that serves default, which has a router, and preview, which does not exist yet.
type watching struct {
	site
	server   *netbirdserver.Server
	operator *operator.Operator
	chart    []string
	// before is what NetBird holds for default alone.
	before []string
}

func newWatching(t *testing.T, namespace string) watching {
	s := newSite(t, namespace)
	w := watching{site: s, server: s.startNetBird("default", "preview")}
	w.chart = []string{
		s.packageChart(), "--values=testdata/values-watch-namespaces.yaml",
		"--set=netbirdAPI.syncInterval=2s,netbirdAPI.rateLimit=6000,managementURL=" + w.server.URL,
	}
	s.Expect(s.helm("install", w.chart...)).To(Succeed())
	s.awaitKinds()
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "default").Should(BeTrue())
	w.operator = s.runOperator()
	w.awaitState("Missing")
	w.applyReady("default", prodRouter)
	w.before = w.inNetBird()
	return w
}

// finish leaves the control plane as it was, and checks that the operator leaves nothing either.
func (w watching) finish() {
	w.kubectl("delete", "netbird", "--all", "-n", "default", "--timeout=2m")
	w.Eventually(func() string { return w.kubectl("get", "netbird,rolebindings", "-A", "-o=name") }).
		ShouldNot(Or(ContainSubstring("netbird.io/"), ContainSubstring("cleanup")))
	w.Expect(w.operator.Stop()).To(Succeed())
	w.Expect(w.helm("uninstall", "--wait")).To(Succeed())
	w.Expect(w.kubectl("get", "clusterroles,roles,rolebindings", "-A", "-o=name")).NotTo(ContainSubstring(w.namespace))
}

func (w watching) applyReady(namespace, manifest string) {
	w.t.Helper()
	w.Expect(w.Apply(w.t.Context(), namespace, manifest)).Error().NotTo(HaveOccurred())
	w.awaitReady(namespace)
}

func (w watching) awaitReady(namespace string) {
	w.t.Helper()
	w.Eventually(func(g Gomega) {
		objects, err := w.OperatorObjects(w.t.Context(), namespace)
		g.Expect(objects, err).NotTo(BeEmpty())
		for _, object := range objects {
			status, err := cluster.ReadStatus(&object)
			g.Expect(status.Ready() && status.Condition("Synced").Status == "True", err).To(BeTrue(), "%s %s: %s", object.GetKind(), object.GetName(), status)
		}
	}).Should(Succeed())
}

func (w watching) metric(name string, labels model.LabelSet) float64 {
	metrics, err := w.operator.Metrics(w.t.Context())
	w.Expect(err).NotTo(HaveOccurred())
	return metrics.Sum("netbird_operator_"+name, labels)
}

func (w watching) awaitState(state model.LabelValue) {
	w.t.Helper()
	w.Eventually(w.metric).WithArguments("watched_namespace", model.LabelSet{"namespace": "preview", "state": state}).Should(Equal(1.0), "%s", state)
}

// fillPreview creates the namespace, restores its Role, and waits for objects of every kind.
func (w watching) fillPreview() {
	w.t.Helper()
	w.Expect(w.CreateNamespace(w.t.Context(), "preview")).To(Succeed())
	w.awaitState("Unreadable")
	w.Expect(w.helm("upgrade", w.chart...)).To(Succeed())
	w.applyReady("preview", read(w.t, "testdata/preview.yaml"))
}

// inNetBird names every object of the account by its id.
func (w watching) inNetBird() (objects []string) {
	account, err := w.server.Snapshot(w.t.Context())
	w.Expect(err).NotTo(HaveOccurred())
	for _, group := range account.Groups {
		objects = append(objects, fmt.Sprint("group ", group.ID, group.Name))
	}
	for _, key := range account.SetupKeys {
		objects = append(objects, fmt.Sprint("key ", key.ID, key.Name, key.Revoked))
	}
	for _, network := range account.Networks {
		objects = append(objects, fmt.Sprint("network ", network.ID, network.Name))
	}
	for _, resource := range account.Resources {
		objects = append(objects, fmt.Sprint("resource ", resource.ID, resource.Name, resource.Enabled))
	}
	for _, policy := range account.Policies {
		objects = append(objects, fmt.Sprint("policy ", policy.ID, policy.Name, policy.Enabled))
	}
	for _, zone := range account.Zones {
		objects = append(objects, fmt.Sprint("zone ", zone.ID, zone.Domain, zone.Enabled))
	}
	for _, peer := range account.Peers {
		objects = append(objects, fmt.Sprint("peer ", peer.ID))
	}
	return objects
}

// moveDeadline edits the marker, so that the test need not race a deadline that was set while the namespace could be read.
func (w watching) moveDeadline(from, to time.Time) {
	w.t.Helper()
	attribute := func(at time.Time) string { return fmt.Sprint("expires=", at.Unix()) }
	account, err := w.server.Snapshot(w.t.Context())
	w.Expect(err).NotTo(HaveOccurred())
	var ending []netbirdserver.Policy
	w.Expect(account.Policies).To(ContainElement(HaveField("Description", ContainSubstring(attribute(from))), &ending))
	for _, policy := range ending {
		w.Expect(w.server.Policies().Edit(w.t.Context(), policy.ID, func(policy *netbirdserver.Policy) {
			policy.Description = strings.Replace(policy.Description, attribute(from), attribute(to), 1)
		})).Error().NotTo(HaveOccurred())
	}
}

func (w watching) expectPreviewGone() {
	w.t.Helper()
	w.Eventually(func() string { return w.kubectl("get", "namespace/preview", "--ignore-not-found") }).Should(BeEmpty())
	w.Expect(w.inNetBird()).To(ConsistOf(w.before))
	w.awaitState("Missing")
}

func (w watching) expectDefaultServed() {
	w.t.Helper()
	w.applyReady("default", existingGroup)
	w.kubectl("delete", "nbgroup/devs", "-n", "default", "--timeout=1m")
}

func (w watching) restart() {
	w.t.Helper()
	w.Expect(w.operator.Restart(w.t.Context())).To(Succeed())
}

func TestAWatchedNamespaceCanBeDeleted(t *testing.T) {
	w := newWatching(t, "deleting")

	t.Log("while the operator runs")
	w.fillPreview()
	for _, resource := range []string{"pods", "secrets", "rolebindings"} {
		w.Expect(w.operatorMay("list", resource, "")).To(BeFalse(), resource)
	}
	w.kubectl("delete", "namespace/preview", "--wait=false")
	w.expectPreviewGone()

	t.Log("an upgrade and a restart do without it")
	w.Expect(w.helm("upgrade", w.chart...)).To(Succeed())
	w.restart()
	w.expectDefaultServed()

	t.Log("while the operator is down")
	w.fillPreview()
	w.Expect(w.operator.Stop()).To(Succeed())
	w.kubectl("delete", "namespace/preview", "--wait=false")
	w.Eventually(w.operatorMay).WithArguments("list", "secrets", "preview").Should(BeFalse())
	w.Expect(w.helm("upgrade", w.chart...)).To(Succeed(), "while it terminates")
	w.restart()
	w.expectPreviewGone()
	w.finish()
}

func TestAWatchedNamespaceCanLoseItsRole(t *testing.T) {
	w := newWatching(t, "revoking")
	w.fillPreview()
	filled := w.inNetBird()
	deadline := time.Now().Add(time.Hour)
	w.applyReady("preview", fmt.Sprintf(temporaryPolicy, deadline.UTC().Format(time.RFC3339)))

	t.Log("without the Role, nothing is made or lost")
	w.kubectl("delete", "role", release, "-n", "preview")
	w.awaitState("CleanupOnly")
	w.Expect(w.operatorMay("get", "secrets", "preview")).To(BeFalse())
	w.Expect(w.Apply(t.Context(), "preview", strings.ReplaceAll(existingGroup, "devs", "late"))).Error().NotTo(HaveOccurred())
	w.Eventually(func() string { return w.kubectl("get", "nbgroup/late", "-n", "preview", "-o=wide") }).Should(ContainSubstring("Role in this namespace is gone"))
	w.kubectl("delete", "nbgroup/late", "-n", "preview", "--timeout=1m")

	t.Log("without any rights, it does not look empty, also after a restart")
	w.kubectl("delete", "rolebinding", cleanupBinding, "-n", "preview", "--timeout=1m")
	w.awaitState("Unreadable")
	w.restart()
	w.expectDefaultServed()
	w.Expect(w.inNetBird()).To(And(ContainElements(filled), ContainElement(ContainSubstring("preview/temporary"))))
	w.Expect(w.metric("orphans", nil)).To(BeZero())

	t.Log("a policy ends at its deadline all the same, with no request that is refused")
	refusals := func() float64 {
		metrics, err := w.operator.Metrics(t.Context())
		w.Expect(err).NotTo(HaveOccurred())
		return metrics.Sum("rest_client_requests_total", model.LabelSet{"code": "403"})
	}
	refused := refusals()
	w.moveDeadline(deadline, time.Now().Add(5*time.Second))
	w.Eventually(w.inNetBird).ShouldNot(ContainElement(ContainSubstring("preview/temporary")))
	w.Expect(w.inNetBird()).To(ConsistOf(filled))
	w.Eventually(w.operator.Logs).Should(ContainSubstring("has ended ("))
	logs, polled := w.operator.Logs(), w.metric("last_sync_timestamp_seconds", nil)
	w.Eventually(w.metric).WithArguments("last_sync_timestamp_seconds", model.LabelSet{}).Should(BeNumerically(">", polled+7))
	w.Expect(refusals()).To(Equal(refused))
	w.Expect(strings.TrimPrefix(w.operator.Logs(), logs)).NotTo(ContainSubstring("preview"))

	t.Log("with the Role back, it is served again")
	w.kubectl("delete", "accesspolicy/temporary", "-n", "preview", "--wait=false")
	w.Expect(w.helm("upgrade", w.chart...)).To(Succeed())
	w.awaitReady("preview")
	w.Expect(w.inNetBird()).To(ConsistOf(filled))
	w.Eventually(func() string { return w.kubectl("get", "rolebindings", cleanupBinding, "-n", "preview", "-o=name") }).ShouldNot(BeEmpty())

	t.Log("an uninstall takes every right away at once, and a new install finds all as it was")
	w.Expect(w.operator.Stop()).To(Succeed())
	w.Expect(w.helm("uninstall", "--wait")).To(Succeed())
	w.Eventually(w.operatorMay).WithArguments("list", "pods", "preview").Should(BeFalse())
	w.Expect(w.helm("install", w.chart...)).To(Succeed())
	w.operator = w.runOperator()
	w.kubectl("delete", "role", release, "-n", "preview")
	w.kubectl("delete", "namespace/preview", "--wait=false")
	w.expectPreviewGone()
	w.finish()
}
