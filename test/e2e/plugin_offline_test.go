package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The plugin, without a kubeconfig", func() {
	It("renders routers with the operator's settings, and names mistakes", func() {
		const router = "apiVersion: netbird.io/v1alpha1\nkind: NetworkRouter\nmetadata: {name: prod}\nspec: "
		user := testenv.PluginUser{}
		result := user.Pipe(router+"{masquerade: false}", "render", "-f", "-", "-n", "vpn", "--router-mode", "Rootless",
			"--default-labels", "team=net", "--netbird-client-image", "registry.example/netbird:1", "--netbird-management-url", "http://127.0.0.1:1/")
		Expect(result.Status).To(BeZero())
		Expect(result.Stderr).To(HavePrefix("warning: standard input: document 1: spec.masquerade"))
		Expect(result.Stdout).To(And(ContainSubstring("image: registry.example/netbird:1"), ContainSubstring("value: http://127.0.0.1:1\n"), ContainSubstring("runAsNonRoot: true")))
		Expect(cluster.Decode(result.Stdout)).To(And(
			HaveExactElements(HaveField("GetKind()", "Deployment"), HaveField("GetKind()", "PodDisruptionBudget")),
			HaveEach(And(HaveField("GetNamespace()", "vpn"), HaveField("GetLabels()", HaveKeyWithValue("team", "net")))),
		))

		examples := user.Run("render", "-o", "json", "-f", testenv.Must(cluster.RepositoryPath("examples", "00-router.yaml")))
		Expect(testenv.DecodeReport[map[string]any](examples)).To(And(HaveKeyWithValue("kind", "List"), HaveKeyWithValue("items", HaveLen(2))))
		Expect(user.Pipe(router+"{replicas: 2}", "render", "-f", "-")).To(Equal(
			testenv.PluginResult{Status: 2, Stderr: "error: standard input: document 1: unknown field \"spec.replicas\"\n"}))
	})

	It("lints, compares and grants, with the exit status that scripts go by", func() {
		user, examples, empty := testenv.PluginUser{}, testenv.Must(cluster.RepositoryPath("examples")), GinkgoT().TempDir()
		Expect(user.Run("lint", "-f", examples)).To(HaveField("Status", 0))
		Expect(user.Run("diff", "--from", examples, "-f", examples)).To(And(HaveField("Status", 0), HaveField("Stdout", HavePrefix("No changes.\n\nNotes\n"))))
		Expect(user.Run("diff", "--from", examples, "-f", empty, "-o", "markdown")).To(And(HaveField("Status", 1), HaveField("Stdout", ContainSubstring("- `devs` loses shop/web"))))

		policy := user.Run("grant", "shop/web", "--group", "=1+1", "--for", "1d", "--port", "443").Stdout
		Expect(user.Pipe(policy, "diff", "--from", examples, "-f", examples, "-f", "-").Stdout).To(ContainSubstring("`=1+1` gains shop/web on 443/TCP until"))
		Expect(user.Pipe(policy, "lint", "-f", "-")).To(And(HaveField("Status", 1), HaveField("Stdout", HavePrefix("standard input:"))))

		for cause, args := range map[string][]string{
			"did the command before it fail": {"diff", "--from", examples, "-f", "-"},
			"no Kubernetes object":           {"lint", "-f", empty},
			"give --from":                    {"diff", "-f", examples},
			"--tenancy must be":              {"lint", "-f", examples, "--tenancy", "off"},
			"--for":                          {"grant", "web", "--group", "devs"},
		} {
			Expect(user.Run(args...)).To(And(HaveField("Status", 2), HaveField("Stderr", ContainSubstring(cause))))
		}
	})

	It("tells its version", func() {
		flag := testenv.PluginUser{}.Run("--version")
		Expect(flag.Stdout).To(MatchRegexp(`^kubectl-netbird \S+\n$`))
		Expect(testenv.PluginUser{}.Run("version")).To(Equal(flag))
		Expect(testenv.DecodeReport[map[string]string](testenv.PluginUser{}.Run("version", "-o", "json"))).To(HaveKeyWithValue("version", Not(BeEmpty())))
	})
})
