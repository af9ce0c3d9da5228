package workload_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

func buildEgress(g *WithT, spec string) (workload.Workload, error) {
	router := &v1alpha1.NetworkRouter{}
	g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: prod, namespace: vpn}, spec: {"+spec+"}}"), router)).To(Succeed())
	return workload.BuildEgress(router, workload.Settings{OperatorImage: "operator:1"}, "hash")
}

func TestEgressPodsAreRootlessWhateverTheRouterIs(t *testing.T) {
	g := NewWithT(t)
	built, err := buildEgress(g, "mode: Privileged, image: client:2, workloadOverride: {podTemplate: {spec: {hostNetwork: true}}}")
	g.Expect(err).NotTo(HaveOccurred())
	pod := built.Deployment.Spec.Template.Spec
	g.Expect(pod.HostNetwork).To(BeNil())
	g.Expect(pod.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
	g.Expect(pod.Containers).To(HaveExactElements(HaveField("Image", HaveValue(Equal("client:2"))), HaveField("Image", HaveValue(Equal("operator:1")))))
	for _, container := range pod.Containers {
		g.Expect(container.SecurityContext).To(And(HaveField("RunAsNonRoot", HaveValue(BeTrue())), HaveField("Capabilities.Add", BeEmpty())))
	}
	g.Expect(pod.Containers[0].Env).NotTo(ContainElement(HaveField("Name", HaveValue(BeElementOf("NB_NETSTACK_SKIP_PROXY", "NB_DISABLE_CLIENT_ROUTES")))))
	g.Expect(pod.Containers[1].VolumeMounts).NotTo(ContainElement(HaveField("Name", HaveValue(Equal("netbird-lib")))))
}

func TestAnOverrideCannotOpenTheSOCKS5Port(t *testing.T) {
	g := NewWithT(t)
	for pod, field := range map[string]string{
		"hostNetwork: true": "hostNetwork",
		"containers: [{name: netbird, env: [{name: NB_SOCKS5_LISTENER_ADDRESS, value: 0.0.0.0}]}]":                            "NB_SOCKS5_LISTENER_ADDRESS",
		"containers: [{name: netbird, env: [{name: NB_BLOCK_INBOUND, $patch: delete}]}]":                                      "NB_BLOCK_INBOUND",
		"containers: [{name: netbird, env: [{name: NB_BLOCK_INBOUND, valueFrom: {configMapKeyRef: {name: a, key: b}}}]}]":     "NB_BLOCK_INBOUND",
		"containers: [{name: netbird, env: [{name: NB_ENABLE_NETSTACK_LOCAL_FORWARDING, value: 'true'}]}]":                    "NB_ENABLE_NETSTACK_LOCAL_FORWARDING",
		"containers: [{name: forwarder, $patch: delete}]":                                                                     "cannot be removed",
		"containers: [{name: forwarder, resources: {limits: {memory: 64Mi}}}, {name: netbird, env: [{name: A, value: 'b'}]}]": "",
	} {
		_, err := buildEgress(g, "egress: {workloadOverride: {podTemplate: {spec: {"+pod+"}}}}")
		if field == "" {
			g.Expect(err).NotTo(HaveOccurred())
		} else {
			g.Expect(err).To(MatchError(And(HavePrefix("spec.egress.workloadOverride.podTemplate.spec."), ContainSubstring(field))), pod)
		}
	}
}
