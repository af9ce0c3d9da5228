package simulate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// TLSSecret returns one with a self-signed certificate for the names.
func TLSSecret(key types.NamespacedName, from, until time.Time, names ...string) *corev1.Secret {
	// None of these fails with a key of its own making.
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: names, NotBefore: from, NotAfter: until}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	encodedKey, _ := x509.MarshalPKCS8PrivateKey(private)
	return &corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{
			corev1.TLSCertKey:       pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
			corev1.TLSPrivateKeyKey: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}),
		},
	}
}

// setProxyOnline has NetBird list the domain of a ReverseProxy's Deployment, or not. It says whether that is one.
func (s *Simulation) setProxyOnline(deployment *appsv1.Deployment, online bool) (isProxy bool) {
	name := workload.ReverseProxyDomain(&deployment.Spec.Template.Spec)
	if name == "" {
		return false
	}
	if s.NetBird.ProxyDomains = without(s.NetBird.ProxyDomains, name); online {
		s.NetBird.ProxyDomains = append(s.NetBird.ProxyDomains, netbird.ProxyDomain{Domain: name, Validated: true, SupportsPrivate: true})
	}
	s.Relist(account.ProxyDomains)
	return true
}
