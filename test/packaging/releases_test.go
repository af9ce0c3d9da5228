package packaging

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	releasedChart = "testdata/chart-71d60e0.tgz"
	secondRelease = "--values=testdata/values-second-release.yaml"
)

// beside returns the site of another release with the same name.
func (s site) beside(namespace string) site {
	s.namespace = namespace
	s.Expect(client.IgnoreAlreadyExists(s.CreateNamespace(s.t.Context(), namespace))).To(Succeed())
	return s
}

func (s site) expectRightsIn(namespace string) {
	s.t.Helper()
	s.Eventually(s.operatorMay).WithArguments("list", "namespaces", "").Should(BeTrue())
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", namespace).Should(BeTrue())
}

func (s site) ownersOfCRDs() []string {
	return strings.Fields(s.kubectl("get", "crd,validatingadmissionpolicy,validatingadmissionpolicybinding",
		`-o=jsonpath={.items[*].metadata.annotations.meta\.helm\.sh/release-namespace}`))
}

func TestTwoReleasesShareAName(t *testing.T) {
	first := newSite(t, "first")
	lab, packaged := first.beside("lab"), first.packageChart()
	first.Expect(first.helm("install", packaged, "--set=cluster.name=prod-eu,watchNamespaces={first}")).To(Succeed())
	first.Expect(lab.helm("install", packaged, secondRelease)).To(Succeed())
	first.Expect(lab.helm("upgrade", packaged, secondRelease, "--set=crds.install=true")).To(Succeed(), "the CRDs are left to the first")
	first.expectRightsIn("first")
	lab.expectRightsIn("lab")
	owners := first.ownersOfCRDs()
	first.Expect(owners).To(HaveEach("first"))

	t.Log("the second outlives the first")
	first.Expect(first.helm("uninstall")).To(Succeed())
	first.Eventually(first.operatorMay).WithArguments("list", "namespaces", "").Should(BeFalse())
	lab.expectRightsIn("lab")
	lab.Expect(lab.helm("upgrade", packaged, "--reuse-values")).To(Succeed())
	lab.Expect(lab.ownersOfCRDs()).To(Equal(owners))
	lab.Expect(lab.helm("uninstall")).To(Succeed())
}

func TestOutdatedCRDsOfAnUninstalledReleaseAreTakenOver(t *testing.T) {
	gone := newSite(t, "gone")
	next, packaged := gone.beside("next"), gone.packageChart()
	gone.Expect(gone.helm("install", releasedChart, "--set=cluster.name=prod")).To(Succeed())
	gone.Expect(gone.helm("uninstall")).To(Succeed())
	next.Expect(next.helm("install", packaged, "--set=cluster.name=prod")).To(MatchError(ContainSubstring("invalid ownership metadata")))
	next.Expect(next.helm("install", packaged, "--set=cluster.name=prod", "--take-ownership", "--force-conflicts")).To(Succeed())
	next.Expect(next.ownersOfCRDs()).To(ContainElement("next"))
}

func TestUpgradeFromTheReleasedChart(t *testing.T) {
	s := newSite(t, "released")
	usual, packaged := s.beside("netbird"), s.packageChart()
	s.Expect(s.helm("install", releasedChart, "--set=cluster.name=prod,watchNamespaces={released}")).To(Succeed())
	uid := s.createGroup()

	t.Log("a new release of the same name does not take the old one's ClusterRole")
	s.Expect(usual.helm("install", packaged, "--set=cluster.name=other,watchNamespaces={netbird}")).To(Succeed())
	usual.expectRightsIn("netbird")

	t.Log("the old release's values lack all that is new")
	s.Expect(s.helm("upgrade", packaged, "--reuse-values")).To(Succeed())
	s.expectGroupUpgraded(uid)
	s.expectRightsIn("released")
	s.Expect(s.kubectl("get", "crd/setupkeys.netbird.io", "-o=yaml")).To(ContainSubstring("720h for 30 days"), "the old release upgrades its own CRDs")
	var deployment appsv1.Deployment
	s.Expect(s.Client.Get(t.Context(), client.ObjectKey{Namespace: s.namespace, Name: release}, &deployment)).To(Succeed())
	s.Expect(deployment.Spec.Template.Spec.Containers[0].Args).To(And(
		ContainElement("--cluster-dns=svc.cluster.local"),
		Not(ContainElement(MatchRegexp("^--(previous-cluster-name|probe-routers|tenancy|cluster-dns-verbatim)|<nil>")))))

	s.Expect(usual.helm("upgrade", packaged, "--reuse-values")).To(Succeed())
	s.Expect(s.helm("uninstall")).To(Succeed())
	usual.expectRightsIn("netbird")
	s.Expect(usual.helm("uninstall")).To(Succeed())
}

func TestClusterScopedNamesDifferBetweenNamespaces(t *testing.T) {
	var names []string
	for _, namespace := range []string{"netbird", "lab", "lab-cleanup"} {
		for _, object := range render(t, secondRelease, "--namespace="+namespace) {
			if object.GetNamespace() == "" {
				name := object.GetKind() + " " + object.GetName()
				NewWithT(t).Expect(names).NotTo(ContainElement(name))
				names = append(names, name)
			}
		}
	}
	NewWithT(t).Expect(names).To(ContainElement("ClusterRole netbird-operator"), "the usual install keeps its name")
}
