package upgrade

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

const runtimeNamespace = "netbird-operator"

// environment is a cluster, an account and an operator that is not started yet.
type environment struct {
	*WithT
	t       *testing.T
	cluster *cluster.Cluster
	// netbird, like the operator and the pods, sees the server through the translator.
	netbird    *netbirdserver.Server
	translator *translator
	// proxy sees the operator's requests, and nobody else's.
	proxy    *faultproxy.Proxy
	operator *operator.Operator
	// personID is that of the scenario's one person.
	personID string
}

func newEnvironment(t *testing.T) *environment {
	e := &environment{WithT: NewWithT(t), t: t}
	e.SetDefaultEventuallyTimeout(2 * time.Minute)
	e.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	e.startNetBird()
	e.startCluster()

	e.Expect(e.cluster.CreateNamespace(t.Context(), runtimeNamespace)).To(Succeed())
	kubeconfig, err := e.cluster.AuthorizeOperator(t.Context(), runtimeNamespace)
	e.Expect(err).NotTo(HaveOccurred())
	e.Expect(e.cluster.AuthorizeWebhook(t.Context(), runtimeNamespace, webhook.DefaultConfiguration)).Error().NotTo(HaveOccurred())
	webhookAddress, err := loopback.FreeAddress()
	e.Expect(err).NotTo(HaveOccurred())
	// The recordings were made with this name, CA and label.
	e.operator = operator.New(operator.Options{
		Kubeconfig: kubeconfig, ManagementURL: e.proxy.URL, APIKey: e.netbird.Token, SyncInterval: time.Second,
		RateLimit: 6000, ClusterName: "prod-eu", CAFile: "testdata/scenario/ca.crt", RuntimeNamespace: runtimeNamespace,
		ExtraArgs: append(operator.WebhookArgs(webhook.DefaultConfiguration, webhookAddress), "--default-labels=team=platform", "--gateway-api-enabled"),
	})
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("The operator's log:\n%s", e.operator.Logs())
		}
		e.Expect(e.operator.Stop()).To(Succeed())
	})
	return e
}

func (e *environment) startNetBird() {
	server, err := netbirdserver.Start(e.t.Context(), netbirdserver.Options{})
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Cleanup(server.Stop)

	e.translator, err = startTranslator(server.URL)
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Cleanup(e.translator.Close)
	e.netbird = &netbirdserver.Server{Dashboard: netbirdserver.NewDashboard(e.translator.URL), URL: e.translator.URL, Token: server.Token}

	e.Expect(e.netbird.SetProxy(e.t.Context(), netbirdserver.Proxy{Address: "proxy.example.internal", Connected: true})).To(Succeed())

	e.proxy, err = faultproxy.Start(e.translator.URL, faultproxy.Options{})
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Cleanup(e.proxy.Close)
}

func (e *environment) startCluster() {
	var err error
	e.cluster, err = cluster.Start(e.t.Context(), cluster.Options{})
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Cleanup(func() { e.Expect(e.cluster.Stop()).To(Succeed()) })

	standIn, err := node.Start(e.t.Context(), e.cluster.Clientset, e.netbird, node.Options{ManualLiveness: true})
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Cleanup(standIn.Stop)
}

func (e *environment) clusterUID() types.UID {
	var system corev1.Namespace
	e.Expect(e.cluster.Client.Get(e.t.Context(), client.ObjectKey{Name: metav1.NamespaceSystem}, &system)).To(Succeed())
	return system.UID
}

// account leaves out the peers, which come and go with the pods.
func (e *environment) account() netbirdserver.Account {
	account, err := e.netbird.Snapshot(e.t.Context())
	e.Expect(err).NotTo(HaveOccurred())
	account.Peers = nil
	for i := range account.Groups {
		account.Groups[i].Peers = nil
	}
	return account
}

func (e *environment) customResources() []unstructured.Unstructured {
	objects, err := e.cluster.OperatorObjects(e.t.Context(), metav1.NamespaceAll)
	e.Expect(err).NotTo(HaveOccurred())
	return objects
}

// list leaves out what the control plane and the test keep for themselves.
func (e *environment) list(apiVersion, kind string, options ...client.ListOption) []unstructured.Unstructured {
	var list unstructured.UnstructuredList
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	e.Expect(e.cluster.Client.List(e.t.Context(), &list, options...)).To(Succeed())
	system := []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease, runtimeNamespace}
	return slices.DeleteFunc(list.Items, func(object unstructured.Unstructured) bool {
		return slices.Contains(system, object.GetNamespace()) || kind == "Namespace" && slices.Contains(system, object.GetName())
	})
}

// objects are those that users and the operator write, each after its namespace.
func (e *environment) objects() []unstructured.Unstructured {
	const rbac = "rbac.authorization.k8s.io/v1"
	return slices.Concat(e.list("v1", "Namespace"), e.declarable(),
		e.list("v1", "Secret", client.MatchingFieldsSelector{Selector: fields.OneTermNotEqualSelector("type", string(corev1.SecretTypeTLS))}),
		e.list("apps/v1", "Deployment"), e.list("policy/v1", "PodDisruptionBudget"), e.list(rbac, "Role"), e.list(rbac, "RoleBinding"),
		e.list("networking.k8s.io/v1", "NetworkPolicy"), e.ownEndpointSlices())
}

// ownEndpointSlices leaves out those that Kubernetes makes for a Service of ours, which get its labels.
func (e *environment) ownEndpointSlices() []unstructured.Unstructured {
	return slices.DeleteFunc(e.list("discovery.k8s.io/v1", "EndpointSlice", client.MatchingLabels{names.ManagedByLabel: names.Operator}), func(slice unstructured.Unstructured) bool {
		return slice.GetLabels()[discoveryv1.LabelManagedBy] == "endpointslice-controller.k8s.io"
	})
}

// declarable are the objects of the kinds that the scenario has.
func (e *environment) declarable() []unstructured.Unstructured {
	const gatewayAPI = "gateway.networking.k8s.io/v1"
	return slices.Concat(e.list("v1", "Service"), e.list(gatewayAPI, "GatewayClass"), e.list(gatewayAPI, "Gateway"), e.list(gatewayAPI, "HTTPRoute"),
		e.list("networking.k8s.io/v1", "Ingress"), e.list("apps/v1", "StatefulSet"), e.list("v1", "Secret", client.MatchingFields{"type": string(corev1.SecretTypeTLS)}), e.customResources())
}

func rows[T any](e *environment, collection netbirdserver.Collection[T]) []T {
	listed, err := collection.List(e.t.Context())
	e.Expect(err).NotTo(HaveOccurred())
	return listed
}

func (e *environment) proxyServices() []netbirdserver.ProxyService {
	return rows(e, e.netbird.ProxyServices())
}

// egressRules returns the distinct annotations from which the egress pods read what to forward.
func (e *environment) egressRules() (rules []string) {
	for _, pod := range e.list("v1", "Pod", client.MatchingLabels{names.NameLabel: names.EgressApp}) {
		rules = append(rules, pod.GetAnnotations()["netbird.io/egress-rules"])
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

func describe(object *unstructured.Unstructured) string {
	return fmt.Sprintf("%s %s/%s", object.GetKind(), object.GetNamespace(), object.GetName())
}

func (e *environment) awaitReady() {
	e.t.Helper()
	e.Eventually(func(g Gomega) {
		for _, object := range e.customResources() {
			status, err := cluster.ReadStatus(&object)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(status.Ready() && status.Condition("Synced").Status == metav1.ConditionTrue).To(BeTrue(), "%s: %s", describe(&object), status)
		}
	}).Should(Succeed())
}

// reconcileAll returns once the running operator has written each object's status, which may else be an earlier one's.
func (e *environment) reconcileAll() {
	e.t.Helper()
	request := strconv.FormatInt(time.Now().UnixNano(), 10)
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, fluxmeta.ReconcileRequestAnnotation, request)
	for _, object := range e.customResources() {
		e.Expect(e.cluster.Client.Patch(e.t.Context(), &object, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("kubectl-annotate"))).To(Succeed())
		e.Eventually(func(g Gomega) {
			g.Expect(e.cluster.Client.Get(e.t.Context(), client.ObjectKeyFromObject(&object), &object)).To(Succeed())
			g.Expect(object.Object["status"]).To(HaveKeyWithValue("lastHandledReconcileAt", request))
		}).WithPolling(20*time.Millisecond).Should(Succeed(), describe(&object))
	}
}

// awaitPolls returns after that many more polls of NetBird have ended.
func (e *environment) awaitPolls(count int) {
	e.t.Helper()
	ends := map[float64]bool{}
	e.Eventually(func() (int, error) {
		metrics, err := e.operator.Metrics(e.t.Context())
		if err == nil {
			ends[metrics.Sum("netbird_operator_last_sync_timestamp_seconds", nil)] = true
		}
		return len(ends), err
	}).Should(BeNumerically(">", count))
}

func (e *environment) accountID() string {
	id, err := e.netbird.AccountID(e.t.Context())
	e.Expect(err).NotTo(HaveOccurred())
	return id
}
