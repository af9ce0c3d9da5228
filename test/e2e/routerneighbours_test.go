package e2e_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const mirroredImage = "mirror.example.com/netbird:1"

// mutateChildren stands for a platform's webhook: it rewrites images, adds a container and loosens budgets.
func mutateChildren(_ context.Context, request admission.Request) admission.Response {
	var mutated any
	if request.Kind.Kind == "Deployment" {
		deployment := &appsv1.Deployment{}
		if err := json.Unmarshal(request.Object.Raw, deployment); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		pod := &deployment.Spec.Template.Spec
		pod.Containers[0].Image = mirroredImage
		pod.Containers, mutated = append(pod.Containers[:1], corev1.Container{Name: "agent", Image: "agent"}), deployment
	} else {
		budget := &policyv1.PodDisruptionBudget{}
		if err := json.Unmarshal(request.Object.Raw, budget); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		budget.Spec.MaxUnavailable, mutated = new(intstr.FromString("50%")), budget
	}
	encoded, err := json.Marshal(mutated)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, encoded)
}

// applyClusterWide applies a manifest until the spec ends.
func applyClusterWide(env *testenv.Env, manifest string) {
	GinkgoHelper()
	env.Apply(manifest)
	DeferCleanup(func() { env.Delete(manifest) })
}

// tryDeployment asks admission what it makes of a privileged Deployment. A new webhook or policy takes a moment to act.
func tryDeployment(env *testenv.Env) (*appsv1.Deployment, error) {
	labels := map[string]string{"app": "trial"}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace, Name: "trial"}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "main", Image: "main", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}}},
		}},
	}}
	return deployment, env.Client.Create(env.Ctx, deployment, client.DryRunAll)
}

const noPrivilegedDeployments = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: "${ns}"}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${ns}"}}
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}
  validations:
    - expression: object.spec.template.spec.containers.all(c, !c.?securityContext.?privileged.orValue(false))
      message: no privileged containers here
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: "${ns}"}
spec: {policyName: "${ns}", validationActions: [Deny]}`

var _ = Describe("A router among other controllers", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{KubeProxy: true, Operator: testenv.WithoutPolls}) })

	// expectRest restarts the operator, which plans every object afresh.
	expectRest := func(router string) {
		GinkgoHelper()
		env.Kubectl("rollout", "status", "deployment/networkrouter-"+router)
		env.Router(router).WaitReady()
		env.StartOperator()
		env.WaitIdle()
		env.KubeProxy.ResetWrites()
		env.StartOperator()
		env.WaitIdle()
		Expect(env.KubeProxy.Writes()).NotTo(ContainElement(HaveField("Resource", BeElementOf("deployments", "poddisruptionbudgets", "groups", "setupkeys"))))
		env.Router(router).WaitReady()
	}

	It("keeps what kubectl adds, and undoes what it changes", func() {
		const target = "deployment/networkrouter-edited"
		deployment := env.Deployment("networkrouter-edited")
		image := env.RunRouter("edited", testenv.OnePod).Containers[0].Image
		env.Kubectl("set", "env", target, "STAKATER_CONFIG=1")
		env.Kubectl("rollout", "restart", target)
		env.Kubectl("set", "image", target, "netbird=example.com/other:1")
		Eventually(deployment.Fetch).Should(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", image), HaveField("Name", "router-agent"))))
		expectRest("edited")
		Expect(testenv.EnvVars(deployment.Get().Spec.Template.Spec.Containers[0])).To(HaveKey("STAKATER_CONFIG"))
	})

	It("leaves the replicas to an autoscaler of its Deployment", func() {
		env.RunRouter("scaled", testenv.OnePod)
		env.Kubectl("patch", "deployment/networkrouter-scaled", "--subresource=scale", "--field-manager=kube-controller-manager", "--type=merge", `-p={"spec":{"replicas":2}}`)
		expectRest("scaled")
		Expect(env.RouterPods("scaled")).To(HaveLen(2))
	})

	It("switches between strategies, also when another manager shares the old one", func() {
		deployment := env.Deployment("networkrouter-paced")
		env.RunRouter("paced", testenv.OnePod)
		env.Apply(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: networkrouter-paced}, spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}`)
		env.RunRouter("paced", "workloadOverride: {replicas: 1, minReadySeconds: 0, strategy: {type: Recreate}}")
		Expect(deployment.Get().Spec).To(And(
			HaveField("Strategy", appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}), HaveField("MinReadySeconds", BeZero())))
		env.RunRouter("paced", "workloadOverride: {replicas: 1, strategy: {rollingUpdate: {maxSurge: 0}}}")
		Expect(deployment.Get().Spec.Strategy.RollingUpdate).To(And(HaveField("MaxSurge.IntVal", int32(0)), HaveField("MaxUnavailable.IntVal", int32(1))))
		expectRest("paced")

		for strategy, advice := range map[string]string{"{type: Recreate, rollingUpdate: {maxSurge: 1}}": "remove rollingUpdate", "{rollingUpdate: {maxSurge: one}}": "such as 25%"} {
			Expect(env.TryApply(testenv.Manifest("NetworkRouter", "paced", "workloadOverride: {strategy: "+strategy+"}"))).To(MatchError(ContainSubstring(advice)))
		}
	})

	It("accepts what a webhook makes of its children", func() {
		server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(mutateChildren)})
		DeferCleanup(server.Close)
		authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
		applyClusterWide(env, `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: "${ns}"}, webhooks: [{
			name: mirror.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "`+server.URL+`", caBundle: "`+authority+`"},
			namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${ns}"}}, failurePolicy: Ignore,
			rules: [{apiGroups: [apps, policy], apiVersions: [v1], resources: [deployments, poddisruptionbudgets], operations: [CREATE, UPDATE]}]}]}`)
		Eventually(tryDeployment).WithArguments(env).Should(HaveField("Spec.Template.Spec.Containers", HaveLen(2)))

		env.Declare("NetworkRouter", "mutated", "workloadOverride: {replicas: 2}")
		env.Router("mutated").WaitReady()
		expectRest("mutated")
		Expect(env.RouterPods("mutated")[0].Spec.Containers).To(ConsistOf(HaveField("Image", mirroredImage), HaveField("Name", "agent")))
		Expect(testenv.Object[*policyv1.PodDisruptionBudget](env, "networkrouter-mutated").Get().Spec.MaxUnavailable.String()).To(Equal("50%"))
	})

	It("gives the words of a policy that denies its Deployment, and passes as Rootless", func() {
		applyClusterWide(env, noPrivilegedDeployments)
		Eventually(func() error { _, err := tryDeployment(env); return err }).Should(MatchError(ContainSubstring("no privileged")))
		env.Declare("NetworkRouter", "denied", testenv.OnePod)
		Expect(env.Router("denied").WaitStalled(v1alpha1.ReasonPodsRefused)).To(And(ContainSubstring("no privileged containers here"), ContainSubstring("Rootless")))
		Expect(env.RunRouter("denied", "mode: Rootless, "+testenv.OnePod).NodeSelector).To(HaveKeyWithValue(corev1.LabelOSStable, "linux"))
	})
})
