package upgrade

import (
	"encoding/base64"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

func TestUpgradeKeepsWhatAReleaseWrote(t *testing.T) {
	if *record != "" {
		t.Run("record", func(t *testing.T) { newEnvironment(t).recordState(filepath.Join(releasesDir, *record)) })
	}
	forEachRelease(t, func(t *testing.T, dir string) {
		e := newEnvironment(t)
		recorded := e.readState(dir)
		keys := e.keysIn(recorded.Kubernetes)
		e.Expect(keys).NotTo(BeEmpty())
		if recorded.AccountID != "" {
			e.translator.show(recorded.AccountID, e.accountID())
		}
		e.restoreAccount(recorded.NetBird, slices.Collect(maps.Values(keys)))
		e.restoreProxiesAndNameservers(recorded)
		e.restorePerson(recorded)
		e.connectGateway()
		e.restoreObjects(recorded.Kubernetes)
		e.awaitRollouts()
		before := uidsOf(e.objects())
		e.expectIdentitiesToOpen()
		foretold := e.prepare()

		e.Expect(e.operator.Start(t.Context())).To(Succeed())
		e.expectHeldUntilAllowed(foretold)
		e.settle()

		e.expectOnlyDeadlinesWritten(recorded)
		e.Expect(e.stopping()).To(BeEmpty())
		e.Expect(e.keysIn(e.objects())).To(Equal(keys), "no key is replaced")
		after := uidsOf(e.objects())
		e.Expect(slices.DeleteFunc(before, func(uid string) bool { return slices.Contains(after, uid) })).To(BeEmpty(), "no object is deleted or made again")
		e.Expect(e.rolloutCounts()).To(HaveEach(BeNumerically("<=", 1)), "pods roll at most once")
		e.Eventually(e.egressRules).Should(Equal(recorded.EgressRules), "the egress pods get the rules that they had")

		// Only a deletion shows that the finalizers, and what is owned or borrowed, are still understood.
		e.deleteEverything()
		e.Expect(e.account().Canonical()).To(BeComparableTo(recorded.NetBirdAfterDeletion.Canonical()))
	})
}

// keysIn returns the setup key of each Secret that holds one.
func (e *environment) keysIn(objects []unstructured.Unstructured) map[string]string {
	keys := map[string]string{}
	for _, object := range objects {
		if encoded, found, _ := unstructured.NestedString(object.Object, "data", "setup-key"); found {
			key, err := base64.StdEncoding.DecodeString(encoded)
			e.Expect(err).NotTo(HaveOccurred())
			keys[describe(&object)] = string(key)
		}
	}
	return keys
}

func uidsOf(objects []unstructured.Unstructured) (described []string) {
	for _, object := range objects {
		described = append(described, describe(&object)+" "+string(object.GetUID()))
	}
	return described
}

// expectOnlyDeadlinesWritten allows one write for each policy that expires and has no deadline in its marker, which changes nothing else.
func (e *environment) expectOnlyDeadlinesWritten(recorded state) {
	e.t.Helper()
	deadlines := map[string]string{}
	for _, object := range recorded.Kubernetes {
		if text, expires, _ := unstructured.NestedString(object.Object, "spec", "expiresAt"); expires && object.GetKind() == v1alpha1.AccessPolicyKind {
			at, err := time.Parse(time.RFC3339, text)
			e.Expect(err).NotTo(HaveOccurred())
			ids, _, _ := unstructured.NestedStringSlice(object.Object, "status", "policyIDs")
			for _, id := range ids {
				deadlines[id] = fmt.Sprintf(" expires=%d]", at.Unix())
			}
		}
	}
	var want, got []string
	for _, policy := range recorded.NetBird.Policies {
		if deadline := deadlines[policy.ID]; deadline != "" && !strings.HasSuffix(policy.Description, deadline) {
			want, policy.Description = append(want, "PUT /api/policies/"+policy.ID), strings.TrimSuffix(policy.Description, "]")+deadline
			e.Expect(e.netbird.Policies().Get(e.t.Context(), policy.ID)).To(And(
				HaveField("Description", policy.Description), HaveField("Enabled", policy.Enabled), HaveField("Rules", BeComparableTo(policy.Rules, cmpopts.SortSlices(strings.Compare)))))
		}
	}
	for _, request := range e.proxy.Requests().Writes() {
		got = append(got, request.Method+" "+request.Path)
	}
	e.Expect(got).To(ConsistOf(want))
}

// expectIdentitiesToOpen is for a proxy's pods, which may be upgraded before the operator has written their Secret anew.
func (e *environment) expectIdentitiesToOpen() {
	e.t.Helper()
	for _, proxy := range e.list(v1alpha1.GroupVersion.String(), v1alpha1.ClusterProxyKind) {
		var secret corev1.Secret
		e.Expect(e.cluster.Client.Get(e.t.Context(), client.ObjectKey{Namespace: proxy.GetNamespace(), Name: "clusterproxy-" + proxy.GetName()}, &secret)).To(Succeed())
		e.Expect(identity.Decode(secret.Data)).To(HaveField("ByAddress", ContainElement(HaveField("User", "ada@example.com"))))
	}
}

func (e *environment) awaitRollouts() {
	e.t.Helper()
	e.Eventually(func(g Gomega) {
		var deployments appsv1.DeploymentList
		g.Expect(e.cluster.Client.List(e.t.Context(), &deployments)).To(Succeed())
		for _, deployment := range deployments.Items {
			status := deployment.Status
			g.Expect(status.ObservedGeneration).To(Equal(deployment.Generation), deployment.Name)
			g.Expect([]int32{status.Replicas, status.UpdatedReplicas, status.AvailableReplicas}).To(HaveEach(*deployment.Spec.Replicas), deployment.Name)
		}
	}).Should(Succeed())
}

// rolloutCounts has, for each Deployment, how often its pod template changed since it was created.
// Revisions are counted, and not ReplicaSets, because a change back reuses one.
func (e *environment) rolloutCounts() []int {
	counts := map[types.UID]int{}
	for _, set := range e.list("apps/v1", "ReplicaSet") {
		revision, err := strconv.Atoi(set.GetAnnotations()["deployment.kubernetes.io/revision"])
		e.Expect(err).NotTo(HaveOccurred())
		deployment := metav1.GetControllerOf(&set).UID
		counts[deployment] = max(counts[deployment], revision-1)
	}
	return slices.Collect(maps.Values(counts))
}
