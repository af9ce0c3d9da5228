package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

const appsProxy = "kind: ReverseProxy, metadata: {name: apps}, spec: {domain: apps.example, tlsSecretRef: {name: tls}, workloadOverride: {replicas: 1}, %s}"

var tokenSecret = simulate.NewKey("Secret", namespace, "reverseproxy-apps-token")

func withReverseProxy(t *testing.T) *simulation {
	s := startFrom(t, goldenCases)
	s.putCertificate(-time.Hour, 99*time.Hour, "*.apps.example")
	s.change(fmt.Sprintf(appsProxy, ""))
	return s
}

func (s *simulation) putCertificate(from, until time.Duration, name string) {
	s.Cluster.Apply(simulate.TLSSecret(types.NamespacedName{Namespace: namespace, Name: "tls"}, s.Now.Add(from), s.Now.Add(until), name))
}

func (s *simulation) editToken(edit func(*corev1.Secret)) {
	secret := s.Cluster.Object(tokenSecret).(*corev1.Secret).DeepCopy()
	edit(secret)
	s.Cluster.Put(secret)
}

func TestAReverseProxysToken(t *testing.T) {
	t.Parallel()
	replaced := []string{"revoke: delete token-1", "create token"}
	start := withReverseProxy(t)
	for name, test := range map[string]struct {
		when   func(*simulation)
		writes []string
	}{
		"at rest":              {when: func(*simulation) {}},
		"its Secret is gone":   {func(s *simulation) { s.Cluster.Delete(tokenSecret) }, replaced},
		"its text is edited":   {func(s *simulation) { s.editToken(func(secret *corev1.Secret) { secret.Data["token"] = []byte("x") }) }, replaced},
		"it has lost an owner": {when: func(s *simulation) { s.editToken(func(secret *corev1.Secret) { secret.OwnerReferences = nil }) }},
		"it names another token": {func(s *simulation) {
			s.editAccount("[{op: add, path: /ProxyTokens/-, value: {id: theirs, name: edge}}]")
			s.editToken(func(secret *corev1.Secret) { secret.Annotations["netbird.io/proxy-token-id"] = "theirs" })
		}, replaced},
		"it is revoked": {func(s *simulation) { s.editAccount("[{op: remove, path: /ProxyTokens/0}]") }, replaced[1:]},
		"a crash has left a second": {func(s *simulation) {
			s.editAccount("[{op: copy, from: /ProxyTokens/0, path: /ProxyTokens/-}, {op: replace, path: /ProxyTokens/1/id, value: lost}]")
		}, []string{"revoke: delete lost"}},
	} {
		s := start.restarted(t)
		s.KeepPods = false
		test.when(s)
		same(t, name, s.change(), test.writes)
		id := objectsOf[*v1alpha1.ReverseProxy](s)[0].Status.TokenID
		same(t, name+": its Secret's", s.Cluster.Object(tokenSecret).GetAnnotations()["netbird.io/proxy-token-id"], id)
		same(t, name+": its pods'", s.Cluster.Object(simulate.NewKey("Deployment", namespace, "reverseproxy-apps")).(*appsv1.Deployment).Spec.Template.Annotations[workload.GroupsHashAnnotation], id)
		same(t, name+": its reason", s.reasons("ReverseProxy shop/apps"), "Reconciled")
	}
}

func TestAReverseProxyLeavesSomeoneElsesSecretAlone(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases)
	s.putCertificate(-time.Hour, 99*time.Hour, "*.apps.example")
	s.Cluster.Apply(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: tokenSecret.Name}, Data: map[string][]byte{"token": []byte("theirs")}})
	same(t, "writes", s.change(fmt.Sprintf(appsProxy, "")), nil)
	same(t, "its reason", s.reasons("ReverseProxy shop/apps"), v1alpha1.ReasonSecretConflict)
}

func TestAReverseProxyIsReadyOnlyWhenItServes(t *testing.T) {
	t.Parallel()
	start := withReverseProxy(t)
	for want, causes := range map[string][]func(*simulation){
		"CertificateUnusable": {
			func(s *simulation) { s.Cluster.Delete(simulate.NewKey("Secret", namespace, "tls")) },
			func(s *simulation) { s.putCertificate(-2*time.Hour, -time.Hour, "*.apps.example") },
			func(s *simulation) { s.putCertificate(time.Hour, 2*time.Hour, "*.apps.example") },
			func(s *simulation) { s.putCertificate(-time.Hour, time.Hour, "*.myapps.example") },
		},
		"Reconciled CertificateExpiring": {func(s *simulation) { s.putCertificate(-10*time.Hour, time.Hour, "*.apps.example") }},
		"Reconciled":                     {func(s *simulation) { s.putCertificate(-time.Hour, time.Hour, "wiki.apps.example") }},
		"ProxyNotConnected": {
			func(s *simulation) { s.editAccount("[{op: remove, path: /ProxyDomains/1}]") },
			func(s *simulation) {
				deployment := s.Cluster.Object(simulate.NewKey("Deployment", namespace, "reverseproxy-apps")).(*appsv1.Deployment).DeepCopy()
				deployment.Status.ReadyReplicas = 0
				s.Cluster.Put(deployment)
			},
		},
		"InvalidOverride": {func(s *simulation) {
			s.change(strings.Replace(fmt.Sprintf(appsProxy, ""), "replicas: 1", "replicas: 1, podTemplate: {spec: {nodeSelecter: {}}}", 1))
		}},
	} {
		for i, cause := range causes {
			s := start.restarted(t)
			cause(s)
			s.settle()
			same(t, fmt.Sprint("cause ", i), s.reasons("ReverseProxy shop/apps"), want)
		}
	}
}

func TestAReverseProxysPodsGetThePrivateCA(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases)
	s.Engine.Settings.Workload.CA = []byte("a certificate")
	s.change(fmt.Sprintf(appsProxy, ""))
	pod := s.Cluster.Object(simulate.NewKey("Deployment", namespace, "reverseproxy-apps")).(*appsv1.Deployment).Spec.Template.Spec
	same(t, "its Secret", s.Cluster.Object(simulate.NewKey("Secret", namespace, "reverseproxy-apps-ca")) != nil, true)
	same(t, "its variable", slices.ContainsFunc(pod.Containers[0].Env, func(variable corev1.EnvVar) bool { return strings.HasPrefix(variable.Name, "SSL_CERT_") }), true)
}

func TestOrphansOfTheKindsForDNSAndProxiesObeyLimits(t *testing.T) {
	t.Parallel()
	s := withReverseProxy(t)
	const corp = "kind: NameserverGroup, metadata: {namespace: %s, name: corp}, spec: {deletionPolicy: Orphan, domains: [corp.example, lab.example], servers: [{address: 9.9.9.9}], distributionGroups: [{name: devs}]}"
	s.change(fmt.Sprintf(appsProxy, "deletionPolicy: Orphan"), fmt.Sprintf(corp, namespace))
	s.delete("ReverseProxy shop/apps")
	s.delete("NameserverGroup shop/corp")
	same(t, "orphaned", s.change(), nil)
	same(t, "limited", plan.Sorted(s.change("apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {netbird.io/allowed-addresses: lab.example}}")),
		[]string{"revoke: delete token-1", "revoke: update nameservers-1 (lab.example > 9.9.9.9:53, for devs)"})
}
