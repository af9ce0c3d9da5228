package packaging

import (
	"context"
	"log"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// shared is started by the first test that needs it. CRDs are cluster-wide, so those tests take turns.
var shared *cluster.Cluster

func TestMain(m *testing.M) {
	m.Run()
	if shared != nil {
		if err := shared.Stop(); err != nil {
			log.Fatal(err)
		}
	}
}

// site is one test's use of the control plane.
type site struct {
	*WithT
	*cluster.Cluster
	t *testing.T
	// namespace holds the operator, and enforces Pod Security restricted.
	namespace string
}

// newSite returns a control plane without the operator's CRDs.
func newSite(t *testing.T, namespace string) site {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(2 * time.Minute)
	g.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	if shared == nil {
		var err error
		shared, err = cluster.Start(context.WithoutCancel(t.Context()), cluster.Options{SkipCRDs: true})
		g.Expect(err).NotTo(HaveOccurred())
	}
	s := site{g, shared, t, namespace}
	s.kubectl("delete", "crd,validatingadmissionpolicy,validatingadmissionpolicybinding", "--all", "--timeout=1m")
	s.kubectl("delete", "clusterrole,clusterrolebinding", "--selector=app.kubernetes.io/name=netbird-operator")
	g.Expect(client.IgnoreAlreadyExists(s.CreateNamespace(t.Context(), namespace))).To(Succeed())
	s.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
	return s
}

func (s site) kubectl(args ...string) string {
	s.t.Helper()
	output, err := s.Kubectl(s.t.Context(), args...)
	s.Expect(err).NotTo(HaveOccurred(), output)
	return output
}

// awaitKinds also refreshes kubectl's cache, which would not know the category netbird.
func (s site) awaitKinds() {
	s.t.Helper()
	crds := strings.Fields(s.kubectl("get", "crd", "-o=jsonpath={.items[*].metadata.name}"))
	s.Expect(crds).NotTo(BeEmpty())
	s.Eventually(func() []string {
		served, _ := s.Kubectl(s.t.Context(), "api-resources", "--api-group=netbird.io", "-o=name")
		return strings.Fields(served)
	}).Should(ConsistOf(crds))
}

// helm runs a command on the release.
func (s site) helm(command string, args ...string) error {
	_, err := s.Helm(s.t.Context(), append([]string{command, release, "--namespace=" + s.namespace}, args...)...)
	return err
}

func (s site) packageChart() string {
	dir := s.t.TempDir()
	s.Expect(offline(s.t, "helm", "package", chart, "--version=9.9.9", "--destination="+dir)).Error().NotTo(HaveOccurred())
	return filepath.Join(dir, "netbird-operator-9.9.9.tgz")
}
