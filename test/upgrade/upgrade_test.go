package upgrade

import (
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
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
		e.restoreAccount(recorded.NetBird, slices.Collect(maps.Values(keys)))
		for _, service := range recorded.ProxyServices {
			e.translator.show(service.ID, create(e, e.netbird.ProxyServices(), service).ID)
		}
		e.restoreObjects(recorded.Kubernetes)
		e.awaitRollouts()
		before := uidsOf(e.objects())

		e.Expect(e.operator.Start(t.Context())).To(Succeed())
		e.settle()

		e.Expect(summarize(e.proxy.Requests().Writes())).To(BeEmpty(), "nothing is written to NetBird")
		e.Expect(e.keysIn(e.objects())).To(Equal(keys), "no key is replaced")
		e.Expect(uidsOf(e.objects())).To(ContainElements(before), "no object is deleted or made again")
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

func summarize(requests faultproxy.Requests) (lines []string) {
	for _, request := range requests {
		lines = append(lines, request.String()+" "+request.Body)
	}
	return lines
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
