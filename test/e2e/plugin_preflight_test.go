package e2e_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/plugin/preflight"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/legacy"
)

const oldInstallation = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: netbird-operator}
spec:
  replicas: 0
  selector: {matchLabels: {app: operator}}
  template:
    metadata: {labels: {app: operator}}
    spec: {containers: [{name: manager, image: registry.example/operator, args: ["--netbird-management-url=http://127.0.0.1:1", --cluster-name=kubernetes]}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: netbird-operator-mpod-webhook}
webhooks:
  - name: mpod-v1.netbird.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: webhook, namespace: default}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: edge}
spec: {workloadOverride: {podTemplate: {spec: {initContainers: [{name: resolv-conf}]}}}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata: {name: out}
spec: {networkRouterRef: {name: edge, namespace: default}}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: shop}
spec: {networkRouterRef: {name: edge, namespace: default}, serviceRef: {name: shop}}`

var _ = Describe("The plugin, on a cluster with only the CRDs of NetBird's own operator", func() {
	It("lists what would stop or change", func() {
		ctx := context.Background()
		old := testenv.Must(cluster.Start(ctx, cluster.Options{SkipCRDs: true}))
		DeferCleanup(old.Stop)
		admin := testenv.PluginUser{}.With("KUBECONFIG=" + old.Kubeconfig)
		Expect(admin.Run("preflight", "--cluster-name", "prod")).To(Equal(testenv.PluginResult{Stdout: "0 would stop, 0 would change, 0 could not be checked.\n"}))
		Expect(admin.Run("preflight")).To(And(HaveField("Status", 3), HaveField("Stdout", ContainSubstring("give --cluster-name"))))

		for kind, plural := range map[string]string{"NetworkEgress": "networkegresses", "NetworkRouter": "networkrouters", "NetworkResource": "networkresources"} {
			testenv.Must(old.Apply(ctx, "", strings.NewReplacer("NetworkEgress", kind, "networkegresses", plural).Replace(legacy.EgressCRD)))
		}
		Eventually(old.Apply).WithArguments(ctx, "default", oldInstallation).Should(Not(BeEmpty()))

		Expect(admin.Run("preflight")).To(And(HaveField("Status", 1), HaveField("Stdout", HaveSuffix("3 would stop, 3 would change, 0 could not be checked.\n"))))
		var found []string
		for _, finding := range testenv.DecodeReport[preflight.Report](admin.Run("preflight", "-o", "json")).Findings {
			found = append(found, string(finding.Effect)+" "+finding.Subject+": "+finding.Detail)
		}
		Expect(found).To(HaveExactElements(
			MatchRegexp(`^stops Deployment default/netbird-operator: .*"kubernetes"`),
			MatchRegexp(`^stops MutatingWebhookConfiguration netbird-operator-mpod-webhook: .*blocks new pods`),
			MatchRegexp(`^stops NetworkResource default/shop: .*Service default/shop does not exist`),
			MatchRegexp(`^changes NetworkRouter default/edge: NetworkEgress default/out needs`),
			MatchRegexp(`^changes NetworkRouter default/edge: .*ignored.*resolv-conf`),
			MatchRegexp(`^changes NetworkEgress default/out: only the pods of namespace default`),
		))
	})
})
