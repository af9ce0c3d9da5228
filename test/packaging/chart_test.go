package packaging

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
)

func TestChartExplainsBadValues(t *testing.T) {
	for values, want := range map[string]string{
		"cluster.name=":                                   "cluster.name is required",
		"cluster.name=kubernetes":                         "unique in the NetBird account",
		"managementUrl=https://example.com":               "managementUrl",
		"managementURL=example.com":                       "start it with https://",
		"netbirdAPI.timeout=1d":                           "such as 30s",
		"netbirdAPI.timeout=1..5s":                        "such as 30s",
		"netbirdAPI.syncInterval=0s":                      "above zero",
		"watchNamespaces={team-*}":                        "exact name",
		"tenancy=Warn":                                    "enforce",
		"probeRouters=off":                                "probeRouters",
		`operator.nodeSelector.kubernetes\.io/os=windows`: "Linux only",
		"operator.image.tags=1":                           "tags",
		"operator.replicaCount=two":                       "replicaCount",
		"routerMode=rootless":                             "Rootless",
		"netbirdAPI.syncInterval=60":                      "syncInterval",
		"operator.metrics.port=8081":                      "choose another",
		"allowedAPIServers={api.example.com}":             "give each https URL",
		"gatewayAPI.enabled=yes":                          "gatewayAPI",
		"operator.serviceAccount.create=false":            "serviceAccount.name is required",

		"netbirdAPI.caFromSecret.name=a,netbirdAPI.caFromConfigMap.name=b":            "not both",
		"operator.metrics.enabled=false,operator.metrics.serviceMonitor.enabled=true": "need operator.metrics.enabled",
	} {
		_, err := helmTemplate(t, "--set=cluster.name=prod", "--set="+values)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), values)
	}
}

func TestChartRendersTheSameEveryTime(t *testing.T) {
	g := NewWithT(t)
	first, err := helmTemplate(t, everything)
	g.Expect(err).NotTo(HaveOccurred())
	for range 3 {
		g.Expect(helmTemplate(t, everything)).To(Equal(first))
	}
	_, err = offline(t, "helm", "lint", "--strict", chart, everything)
	g.Expect(err).NotTo(HaveOccurred())
}

func TestChartPassesValuesOnAsText(t *testing.T) {
	g := NewWithT(t)
	objects := render(t, everything)
	for _, object := range objects {
		g.Expect(object.GetLabels()).To(And(HaveKeyWithValue("billed", "no"), HaveKeyWithValue("code", "010")), object.GetKind())
	}
	pod := only[appsv1.Deployment](t, objects.ofKind("Deployment")).Spec.Template
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("app.kubernetes.io/name", "netbird-operator"), HaveKeyWithValue("code", "011")))
	g.Expect(pod.Annotations).To(HaveKeyWithValue("note", "line one\nline: two"))
	g.Expect(pod.Spec.ServiceAccountName).To(Equal("null"))
	g.Expect(pod.Spec.NodeSelector).To(HaveKeyWithValue("spot", "false"))
	g.Expect(pod.Spec.Volumes).To(HaveExactElements(
		HaveField("Secret.SecretName", "1e3"), HaveField("ConfigMap.Name", "roots"), HaveField("Name", "scratch")))

	container := pod.Spec.Containers[0]
	g.Expect(container.Image).To(Equal("registry.example.com/netbird-operator:1.10"))
	g.Expect(container.Args).To(ContainElements(
		"--trusted-namespaces=007,*", "--previous-account=0123",
		"--cluster-name=123", "--netbird-management-url=https://netbird.example.com/a#b", "--netbird-account=a: $$(b)",
		"--default-labels=billed=no,code=010", "--watch-namespaces=default,007", "--metrics-bind-address=:9090",
		"--restrict-namespaces=true", "--rootless-platform-uid=true", "--take-over=true", "--leader-elect-lease-duration=30s"))
	g.Expect(container.Env).To(ContainElements(
		corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://user:pa$$$$@proxy.example.com"},
		corev1.EnvVar{Name: "NO_PROXY", Value: "$(KUBERNETES_SERVICE_HOST),.example.local"}))
}

func TestChartLeavesOutWhatIsTurnedOff(t *testing.T) {
	g := NewWithT(t)
	objects := render(t, "--set=cluster.name=prod,crds.install=false,operator.metrics.enabled=false,userRoles.create=false",
		"--set=operator.serviceAccount.create=false,operator.serviceAccount.name=mine")
	var kinds []string
	for _, object := range objects {
		kinds = append(kinds, object.GetKind()+" "+strings.TrimPrefix(object.GetName(), release))
	}
	g.Expect(kinds).To(ConsistOf("Deployment ", "ClusterRole ", "ClusterRoleBinding ", "Role -leader-election", "RoleBinding -leader-election",
		"Service -sidecar", "Role -sidecar", "RoleBinding -sidecar", "ClusterRole -sidecar.netbird", "ClusterRoleBinding -sidecar.netbird"))
	pod := only[appsv1.Deployment](t, objects.ofKind("Deployment")).Spec.Template.Spec
	g.Expect(pod.Containers[0].Args).To(ContainElement("--metrics-bind-address=0"))
}

func TestServiceNamesAreLegalForAnyRelease(t *testing.T) {
	g := NewWithT(t)
	services := render(t, "--set=cluster.name=prod,fullnameOverride=a."+strings.Repeat("b", 80)).ofKind("Service")
	g.Expect(services).To(HaveLen(2))
	for _, service := range services {
		g.Expect(apivalidation.NameIsDNS1035Label(service.GetName(), false)).To(BeEmpty())
	}
}

func TestEachCRDFitsClientSideApply(t *testing.T) {
	g := NewWithT(t)
	crds := render(t, "--set=cluster.name=prod").ofKind("CustomResourceDefinition")
	g.Expect(crds).NotTo(BeEmpty())
	for _, crd := range crds {
		lastApplied, err := json.Marshal(crd)
		g.Expect(err).NotTo(HaveOccurred())
		annotations := crd.GetAnnotations()
		annotations[corev1.LastAppliedConfigAnnotation] = string(lastApplied)
		g.Expect(apivalidation.ValidateAnnotationsSize(annotations)).To(Succeed(), crd.GetName())
	}
}

func operatorPod(t *testing.T, args ...string) corev1.PodTemplateSpec {
	t.Helper()
	return only[appsv1.Deployment](t, render(t, append([]string{"--set=cluster.name=prod"}, args...)...).ofKind("Deployment")).Spec.Template
}

func TestChartTurnsValuesIntoFlags(t *testing.T) {
	g := NewWithT(t)
	for values, want := range map[string]string{
		"--set=cluster.previousName=old":                       "--previous-cluster-name=old",
		"--set=probeRouters=false":                             "--probe-routers=false",
		"--set=tenancy=warn":                                   "--tenancy=warn",
		"--values=testdata/values-cluster-dns.yaml":            "--cluster-dns=svc.eu.example.internal",
		"--set=cluster.dns=.cluster.local":                     "--cluster-dns=svc.cluster.local",
		"--set=cluster.dns=.SVC.east.local":                    "--cluster-dns=.SVC.east.local",
		"--set=cluster.dns=k8s.local,cluster.dnsVerbatim=true": "--cluster-dns=k8s.local",
		"--set=cluster.dnsVerbatim=true":                       "--cluster-dns-verbatim=true",
		"--set=netbirdAPI.timeout=1m.5s":                       "--netbird-timeout=1m.5s",
	} {
		g.Expect(operatorPod(t, values).Spec.Containers[0].Args).To(ContainElement(want), values)
	}
	g.Expect(operatorPod(t).Spec.Containers[0].Args).NotTo(ContainElement(MatchRegexp("^--(previous-cluster-name|probe-routers|tenancy|cleanup-role)")))
}

func TestOperatorRunsOnLinuxAndHoldsNoNode(t *testing.T) {
	const safeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	g := NewWithT(t)
	for _, values := range []string{"--set=operator.nodeSelector=null,operator.podAnnotations=null", everything} {
		pod := operatorPod(t, values)
		g.Expect(pod.Spec.NodeSelector).To(HaveKeyWithValue(corev1.LabelOSStable, "linux"))
		g.Expect(pod.Annotations).To(HaveKeyWithValue(safeToEvict, "true"))
	}
	pod := operatorPod(t, `--set-json=operator.podAnnotations={"`+safeToEvict+`":"false"}`)
	g.Expect(pod.Annotations).To(HaveKeyWithValue(safeToEvict, "false"))
}
