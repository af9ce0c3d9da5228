package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("A router's workloadOverride", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{Operator: testenv.WithoutPolls}) })

	overriding := func(podTemplate string) string {
		return "workloadOverride: {replicas: 1, podTemplate: " + podTemplate + "}"
	}

	It("adds env, containers, volumes and tolerations, and takes them away again", func() {
		pod := env.RunRouter("added", overriding(`{spec: {
			containers: [
				{name: exporter, image: example.com/exporter},
				{name: netbird, env: [{name: EXTRA, value: "1"}], resources: {limits: {memory: 500Mi}}}],
			volumes: [{name: scratch, emptyDir: {}}],
			tolerations: [{key: dedicated, operator: Exists}]}}`))

		Expect(pod.Containers).To(HaveExactElements(HaveField("Name", "netbird"), And(
			HaveField("Name", "exporter"), HaveField("Env", BeEmpty()), HaveField("SecurityContext", BeNil()),
			HaveField("LivenessProbe", BeNil()), HaveField("Lifecycle", BeNil()), HaveField("VolumeMounts", BeEmpty()), HaveField("Resources", BeZero()),
		), HaveField("Name", "router-agent")))
		Expect(testenv.EnvVars(pod.Containers[0])).To(And(
			HaveKeyWithValue("EXTRA", "1"), HaveKeyWithValue("NB_DISABLE_DNS", "true"), HaveKeyWithValue("GOMEMLIMIT", "400MiB")))
		Expect(pod.Volumes).To(And(HaveLen(5), ContainElement(HaveField("Name", "scratch"))))
		Expect(pod.Tolerations).To(ContainElement(HaveField("Key", "dedicated")))

		pod = env.RunRouter("added", testenv.OnePod)
		Expect(pod).To(And(HaveField("Containers", HaveLen(2)), HaveField("Volumes", HaveLen(4))))
		Expect(testenv.EnvVars(pod.Containers[0])).NotTo(Or(HaveKey("EXTRA"), HaveKey("GOMEMLIMIT")))
		Expect(pod.Tolerations).NotTo(ContainElement(HaveField("Key", "dedicated")))
	})

	It("honours $patch: delete and replace", func() {
		pod := env.RunRouter("patched", overriding(`{spec: {
			topologySpreadConstraints: [{$patch: replace}, {topologyKey: rack, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}],
			containers: [{name: netbird, env: [{name: NB_DISABLE_DNS, $patch: delete}], resources: {$patch: replace, requests: {cpu: 1}}}]}}`))

		Expect(pod.TopologySpreadConstraints).To(ConsistOf(HaveField("TopologyKey", "rack")))
		Expect(testenv.EnvVars(pod.Containers[0])).To(And(Not(HaveKey("NB_DISABLE_DNS")), HaveKey("NB_DISABLE_PROFILES")))
		Expect(pod.Containers[0].Resources.Requests).To(And(HaveLen(1), HaveKey(corev1.ResourceCPU)))
	})

	It("adds labels and annotations, but cannot change the selector's", func() {
		env.RunRouter("labelled", `workloadOverride: {replicas: 1,
			labels: {team: net, app.kubernetes.io/name: other}, annotations: {note: ours},
			podTemplate: {metadata: {labels: {tier: vpn, app.kubernetes.io/instance: other}}}}`)

		deployment := env.Deployment("networkrouter-labelled").Get()
		Expect(deployment.Labels).To(And(HaveKeyWithValue("team", "net"), HaveKeyWithValue("app.kubernetes.io/name", "networkrouter")))
		Expect(deployment.Annotations).To(HaveKeyWithValue("note", "ours"))
		Expect(env.RouterPods("labelled")[0].Labels).To(HaveKeyWithValue("tier", "vpn"))
		Expect(env.Router("labelled").WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, v1alpha1.ReasonOverrideIgnored).Message).
			To(ContainSubstring("app.kubernetes.io/instance"))
	})

	It("stalls on a mistake, names the field, and leaves the Deployment and other routers alone", func() {
		env.RunRouter("mistaken", testenv.OnePod)
		running := env.Deployment("networkrouter-mistaken").Get().Generation
		for podTemplate, path := range map[string]string{
			`{spec: {tolerashuns: []}}`: "podTemplate.spec.tolerashuns",
			`{spec: {containers: [{name: netbird, env: [{name: A, value: 1}]}]}}`: "podTemplate.spec.containers[0].env[0].value",
			`{spec: {containers: {name: netbird}}}`:                               "podTemplate.spec.containers",
			`{spec: {containers: [{name: netbird, $patch: delete}]}}`:             "podTemplate.spec.containers",
			`{spec: {dnsPolicy: Sometimes}}`:                                      "dnsPolicy",
			`not a template`:                                                      "podTemplate",
		} {
			By(podTemplate)
			env.Apply(testenv.Manifest("NetworkRouter", "mistaken", "logLevel: debug, "+overriding(podTemplate)))
			Expect(env.Router("mistaken").WaitStalled(v1alpha1.ReasonInvalidOverride)).To(ContainSubstring(path))
			Expect(env.Deployment("networkrouter-mistaken").Get().Generation).To(Equal(running))
		}

		By("decoding every other router after a restart")
		env.StartOperator()
		env.RunRouter("bystander", testenv.OnePod)
		env.RunRouter("mistaken", testenv.OnePod)
		Expect(env.Router("mistaken").Status().Condition(v1alpha1.StalledCondition)).To(BeZero())
	})
})
