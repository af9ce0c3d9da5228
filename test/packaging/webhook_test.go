package packaging

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
)

func TestUninstallingLeavesNoWebhook(t *testing.T) {
	s := newSite(t, "sidecars")
	server := s.startNetBird()
	s.kubectl("create", "namespace", "billing")
	s.Expect(s.helm("install", chart, "--set=cluster.name=prod,watchNamespaces={billing},managementURL="+server.URL)).To(Succeed())
	s.awaitKinds()
	s.Eventually(s.operatorMay).WithArguments("list", "secrets", "billing").Should(BeTrue())
	running := s.runOperator()
	s.kubectl("create", "secret", "generic", "key", "-n", "billing", "--from-literal=key=KEY")
	s.Expect(s.Apply(t.Context(), "billing",
		"{apiVersion: netbird.io/v1alpha1, kind: SidecarProfile, metadata: {name: all}, spec: {secretKeyRef: {name: key, key: key}}}")).Error().NotTo(HaveOccurred())
	// Runs after the release is gone, when nothing else would remove the finalizers.
	t.Cleanup(func() {
		s.Expect(s.Kubectl(context.WithoutCancel(t.Context()), "patch", "sidecarprofile/all", "-n", "billing", "--type=merge", `--patch={"metadata":{"finalizers":null}}`)).Error().NotTo(HaveOccurred())
	})
	s.kubectl("wait", "--for=condition=Ready", "sidecarprofile/all", "-n", "billing", "--timeout=2m")
	left := func() string {
		return s.kubectl("get", "--ignore-not-found", "-o=name", "-n", s.namespace,
			"mutatingwebhookconfiguration/netbird-operator-sidecar.sidecars", "secret/netbird-operator-sidecar-tls")
	}
	s.Expect(left()).To(And(ContainSubstring("mutatingwebhookconfiguration"), ContainSubstring("secret")))

	// The operator outlives its release, as a pod that is terminating does.
	s.Expect(s.helm("uninstall")).To(Succeed())
	s.Eventually(left).Should(BeEmpty())
	running.Kill()
	s.Expect(left()).To(BeEmpty())
}
