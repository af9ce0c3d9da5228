package packaging

import (
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

const (
	previousChart = "testdata/previous-chart"
	existingGroup = "{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: devs}, spec: {name: devs}}"
)

func (s site) createGroup() (uid string) {
	s.awaitKinds()
	objects, err := s.Apply(s.t.Context(), s.namespace, existingGroup)
	s.Expect(err).NotTo(HaveOccurred())
	return string(objects[0].GetUID())
}

// expectGroupUpgraded looks for the same object, with a default that only our schema has.
func (s site) expectGroupUpgraded(uid string) {
	s.Eventually(func() string {
		return s.kubectl("get", "groups.netbird.io/devs", "-n", s.namespace, "-o=jsonpath={.metadata.uid} {.spec.deletionPolicy}")
	}).Should(Equal(uid + " Delete"))
}

func TestInstallOverCRDsThatHelmDoesNotOwn(t *testing.T) {
	s := newSite(t, "over-crds")
	s.kubectl("apply", "-f", previousChart+"/crds")
	uid := s.createGroup()

	packaged := s.packageChart()
	s.Expect(s.helm("install", packaged, "--set=cluster.name=prod")).To(MatchError(ContainSubstring("invalid ownership metadata")))
	s.Expect(s.helm("install", packaged, "--set=cluster.name=prod", "--take-ownership", "--force-conflicts")).To(Succeed())
	s.expectGroupUpgraded(uid)
	s.Expect(s.helm("upgrade", packaged, "--set=cluster.name=prod")).To(Succeed(), "the flags are needed only once")
}

func TestAPIServerAcceptsEveryOption(t *testing.T) {
	s := newSite(t, "007")
	// The Prometheus operator's kinds are not installed here.
	s.Expect(s.helm("install", s.packageChart(), everything,
		"--set=operator.metrics.serviceMonitor.enabled=false,operator.metrics.podMonitor.enabled=false,operator.metrics.prometheusRule.enabled=false")).To(Succeed())
	s.Expect(s.helm("uninstall")).To(Succeed())
}

func TestKustomizeInstalls(t *testing.T) {
	s := newSite(t, "netbird")
	s.kubectl("apply", "--server-side", "-k", repository+"config/default")
	s.awaitKinds()
	s.awaitPod()
	s.kubectl("delete", "deployment,service,serviceaccount,role,rolebinding,clusterrole,clusterrolebinding",
		"-n", s.namespace, "--selector=app.kubernetes.io/name=netbird-operator")
	s.Expect(s.kubectl("get", "netbird", "--all-namespaces", "-o=name")).To(BeEmpty())
}

func TestAnUpgradeCannotTurnTheTokenToNetBirdCloudByOmission(t *testing.T) {
	const name, own = "--set=cluster.name=prod", "--set=managementURL=https://netbird.example.invalid"
	s := newSite(t, "self-hosted")
	packaged := s.packageChart()
	s.Expect(s.helm("install", packaged, name, own)).To(Succeed())

	s.Expect(s.helm("upgrade", packaged, name)).To(MatchError(And(ContainSubstring("managementURL"), ContainSubstring("netbird.example.invalid"))))
	s.Expect(s.helm("upgrade", packaged, name, "--set=fullnameOverride=renamed")).To(MatchError(ContainSubstring("managementURL")))
	s.Expect(s.helm("upgrade", packaged, "--reuse-values")).To(Succeed())
	s.Expect(s.kubectl("get", "deployment", release, "-n", s.namespace, "-o=json")).To(ContainSubstring("netbird.example.invalid"))

	// No node runs the pod.
	s.Expect(s.helm("upgrade", packaged, name, "--set=managementURL="+netbird.DefaultURL)).To(Succeed())
	s.Expect(s.helm("upgrade", packaged, name)).To(Succeed())
	s.Expect(s.helm("uninstall")).To(Succeed())
}

func TestTheCRDsCanGoAheadOfAnUpgrade(t *testing.T) {
	s := newSite(t, "crds-first")
	packaged := s.packageChart()
	s.Expect(s.helm("install", packaged, "--set=cluster.name=prod")).To(Succeed())
	uid := s.createGroup()

	command := regexp.MustCompile(`kubectl (apply .*) config/crd`).FindStringSubmatch(read(t, repository+"CHANGELOG.md"))
	s.kubectl(append(strings.Fields(command[1]), repository+"config/crd")...)
	s.Expect(s.helm("upgrade", packaged, "--reuse-values", "--take-ownership")).To(Succeed())
	s.Expect(s.helm("upgrade", packaged, "--reuse-values")).To(Succeed(), "the flag is needed only once")
	s.Expect(s.helm("uninstall")).To(Succeed())
	s.expectGroupUpgraded(uid)
}
