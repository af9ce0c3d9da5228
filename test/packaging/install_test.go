package packaging

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

const (
	trackingValue = "tracked-by-gitops"
	// The examples have no key that expires, and a metric needs one.
	expiringKey = "{apiVersion: netbird.io/v1alpha1, kind: SetupKey, metadata: {name: ci, namespace: shop}, spec: {name: ci, duration: 720h}}"
	// assertion gives its alert's metric a series.
	assertion = `{apiVersion: netbird.io/v1alpha1, kind: AccessAssertion, metadata: {name: web, namespace: shop},
  spec: {expect: [{to: {resourceRef: {name: web}}, onlyFrom: [{name: devs}]}]}}`
)

func TestHelmInstallUpgradeAndUninstall(t *testing.T) {
	s := newSite(t, "lifecycle")
	server := s.startNetBird("vpn", "kube-access")
	packaged, examples := s.packageChart(), s.writeTrackedExamples()
	values := "--set=cluster.name=prod,netbirdAPI.syncInterval=1s,netbirdAPI.rateLimit=6000,managementURL=" + server.URL

	t.Log("install for the whole cluster")
	s.Expect(s.helm("install", packaged, values)).To(Succeed())
	s.awaitPod()
	s.awaitKinds()
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "default").Should(BeTrue())
	running := s.runOperator()
	s.kubectl("apply", "--server-side", "-f", examples)
	s.expectConverged(examples)
	s.expectMonitoredMetrics(running)
	s.Expect(running.Stop()).To(Succeed())

	t.Log("upgrade to two replicas, three namespaces and a private CA")
	s.kubectl("create", "secret", "generic", "ca", "-n", s.namespace, "--from-literal=ca.crt="+string(s.Config.CAData))
	s.Expect(s.helm("upgrade", packaged, values, "--set=operator.replicaCount=2,watchNamespaces={vpn,shop,kube-access}",
		"--set=netbirdAPI.caFromSecret.name=ca,routerMode=Rootless,general.labels.team=net")).To(Succeed())
	s.kubectl("get", "poddisruptionbudget", release, "-n", s.namespace)
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "default").Should(BeFalse())
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "shop").Should(BeTrue())
	s.Expect(s.operatorMay("get", "secrets", s.namespace)).To(BeFalse())
	s.kubectl("label", "namespace", "vpn", "pod-security.kubernetes.io/enforce=restricted")
	watching := s.runOperator()
	s.Eventually(func() []string {
		return strings.Fields(s.kubectl("get", "pods", "-n", "vpn", "--selector=app.kubernetes.io/name=networkrouter", "-o=jsonpath={range .items[*]}team={.metadata.labels.team} {end}"))
	}).Should(HaveExactElements("team=net", "team=net", "team=net"))
	s.expectConverged(examples)

	t.Log("delete the objects, then uninstall")
	s.kubectl("delete", "netbird", "--all", "--all-namespaces", "--timeout=3m")
	s.Eventually(s.OperatorObjects).WithArguments(t.Context(), metav1.NamespaceAll).Should(BeEmpty())
	s.Expect(server.Networks().List(t.Context())).To(BeEmpty())
	s.Expect(watching.Stop()).To(Succeed())
	s.Expect(running.Logs() + watching.Logs()).NotTo(ContainSubstring("is forbidden: User"))
	crds := s.kubectl("get", "crd", "-o=name")
	s.Expect(s.helm("uninstall")).To(Succeed())
	s.Expect(s.kubectl("get", "crd", "-o=name")).To(Equal(crds))
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "shop").Should(BeFalse())
	s.Expect(s.helm("install", packaged, values)).To(Succeed(), "over the CRDs that it kept")
}

// startNetBird starts a server, puts its token where the chart looks by default, and gives routers a node.
func (s site) startNetBird(routerNamespaces ...string) *netbirdserver.Server {
	server, err := netbirdserver.Start(s.t.Context(), netbirdserver.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(server.Stop)
	s.kubectl("create", "secret", "generic", "netbird-mgmt-api-key", "-n", s.namespace, "--from-literal=NB_API_KEY="+server.Token)
	standIn, err := node.Start(s.t.Context(), s.Clientset, server, node.Options{Namespaces: routerNamespaces})
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(standIn.Stop)
	return server
}

// writeTrackedExamples returns a file of the examples with the marks that Flux and Argo CD put on what they apply.
func (s site) writeTrackedExamples() string {
	paths, err := filepath.Glob(repository + "examples/*.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	var objects manifest
	for _, path := range paths {
		objects = append(objects, decode(s.t, read(s.t, path))...)
	}
	var tracked []byte
	for _, object := range append(objects, decode(s.t, expiringKey+"\n---\n"+assertion)...) {
		for _, label := range []string{"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name", "app.kubernetes.io/instance"} {
			s.Expect(unstructured.SetNestedField(object.Object, trackingValue, "metadata", "labels", label)).To(Succeed())
		}
		s.Expect(unstructured.SetNestedField(object.Object, trackingValue, "metadata", "annotations", "argocd.argoproj.io/tracking-id")).To(Succeed())
		encoded, err := yaml.Marshal(object)
		s.Expect(err).NotTo(HaveOccurred())
		tracked = fmt.Appendf(tracked, "---\n%s", encoded)
	}
	path := filepath.Join(s.t.TempDir(), "examples.yaml")
	s.Expect(os.WriteFile(path, tracked, 0o600)).To(Succeed())
	return path
}

// expectConverged waits until Flux and Argo CD would call everything healthy, and checks that neither would see drift.
func (s site) expectConverged(examples string) {
	s.t.Helper()
	s.Eventually(func(g Gomega) {
		objects, err := s.OperatorObjects(s.t.Context(), metav1.NamespaceAll)
		g.Expect(err).NotTo(HaveOccurred())
		for _, object := range objects {
			got := assess(s.t, &object)
			g.Expect(got.flux == kstatus.CurrentStatus && got.argo == "Healthy").To(BeTrue(), "%s %s: %+v", object.GetKind(), object.GetName(), got)
		}
	}).Should(Succeed())
	// kubectl reads each object twice, so a status that changes in between shows as a difference.
	s.Eventually(s.Kubectl).WithArguments(s.t.Context(), "diff", "--server-side", "-f", examples).Should(BeEmpty())

	var children unstructured.UnstructuredList
	s.Expect(children.UnmarshalJSON([]byte(s.kubectl("get", "netbird,deployments,pods,pdb,secrets", "--all-namespaces", "-o=json")))).To(Succeed())
	kinds := map[string]bool{}
	for _, child := range children.Items {
		if metav1.GetControllerOf(&child) != nil {
			kinds[child.GetKind()] = true
			s.Expect(fmt.Sprint(child.GetLabels(), child.GetAnnotations())).NotTo(ContainSubstring(trackingValue), child.GetName())
		}
	}
	s.Expect(kinds).To(And(HaveKey("Deployment"), HaveKey("Secret"), HaveKey("Group"), HaveKey("AccessPolicy")))
}

func (s site) operatorMay(verb, resource, namespace string) (bool, error) {
	resource, group, _ := strings.Cut(resource, ".")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + s.namespace + ":" + release,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: group, Resource: resource, Namespace: namespace},
	}}
	err := s.Client.Create(s.t.Context(), review)
	return review.Status.Allowed, err
}
