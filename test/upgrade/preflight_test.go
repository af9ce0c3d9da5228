package upgrade

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preflight"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// stopping returns what preflight says would stop, on the cluster as the release left it.
func (e *environment) stopping() []preflight.Finding {
	e.t.Helper()
	reader, err := client.New(e.cluster.Config, client.Options{Scheme: kube.Scheme})
	e.Expect(err).NotTo(HaveOccurred())
	flags := kube.NewFlags()
	e.Expect(flags.Set("cluster-name", "prod-eu")).To(Succeed())
	report, err := preflight.Run(e.t.Context(), reader, "", flags)
	e.Expect(err).NotTo(HaveOccurred())
	return slices.DeleteFunc(report.Findings, func(finding preflight.Finding) bool { return finding.Effect != preflight.Stops })
}

// expectHeldUntilAllowed checks that only the namespaces that preflight named are stalled, and then runs its commands.
func (e *environment) expectHeldUntilAllowed(foretold []preflight.Finding) {
	e.t.Helper()
	var named []string
	for _, finding := range foretold {
		if namespace, isNamespace := strings.CutPrefix(finding.Subject, "Namespace "); isNamespace && !slices.Contains(named, namespace) {
			named = append(named, namespace)
		}
	}
	e.awaitPolls(2)
	e.reconcileAll()
	stalled := map[string]bool{}
	for _, object := range e.customResources() {
		if status, _ := cluster.ReadStatus(&object); status.Condition(v1alpha1.StalledCondition).Reason == v1alpha1.ReasonNotPermitted {
			stalled[object.GetNamespace()] = true
		}
	}
	e.Expect(slices.Collect(maps.Keys(stalled))).To(ConsistOf(named))

	e.runFixes(foretold)
}

// prepare runs the commands without which access would be lost, and returns the other findings.
func (e *environment) prepare() (held []preflight.Finding) {
	e.t.Helper()
	for _, finding := range e.stopping() {
		if finding.Access == preflight.Lost {
			e.runFixes([]preflight.Finding{finding})
		} else {
			held = append(held, finding)
		}
	}
	return held
}

func (e *environment) runFixes(findings []preflight.Finding) {
	e.t.Helper()
	kubectl, err := cluster.Tool("kubectl")
	e.Expect(err).NotTo(HaveOccurred())
	for _, finding := range findings {
		e.Expect(finding.Fix).To(HavePrefix("kubectl "), "%+v", finding)
		command := exec.CommandContext(e.t.Context(), "sh", "-ec", finding.Fix)
		command.Env = []string{"KUBECONFIG=" + e.cluster.Kubeconfig, "HOME=" + e.t.TempDir(), "PATH=" + filepath.Dir(kubectl)}
		output, err := command.CombinedOutput()
		e.Expect(err).NotTo(HaveOccurred(), "%+v: %s", finding, output)
	}
}
