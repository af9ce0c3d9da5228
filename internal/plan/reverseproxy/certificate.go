package reverseproxy

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// certificateIn returns the certificate of a TLS Secret, or why the proxy of a domain cannot use it now.
func certificateIn(secret *corev1.Secret, domain string, now time.Time) (*x509.Certificate, error) {
	for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey} {
		if len(secret.Data[key]) == 0 {
			return nil, fmt.Errorf("it has no %s", key)
		}
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return nil, err
	}
	leaf := pair.Leaf
	switch isUnder := func(name string) bool { return address.InZone(strings.ToLower(name), domain) }; {
	case !slices.ContainsFunc(leaf.DNSNames, isUnder) && leaf.VerifyHostname(domain) != nil:
		return leaf, fmt.Errorf("its certificate is for %s, and for no name under %s", cmp.Or(problem.Summarize(leaf.DNSNames, ", "), "no DNS name"), domain)
	case now.Before(leaf.NotBefore):
		return leaf, fmt.Errorf("its certificate is valid only from %s", leaf.NotBefore.UTC().Format(time.RFC3339))
	case !now.Before(leaf.NotAfter):
		return leaf, fmt.Errorf("its certificate ended on %s", leaf.NotAfter.UTC().Format(time.RFC3339))
	default:
		return leaf, nil
	}
}

// certificateCheck is how often the Secret is read again. No watch has users' Secrets.
const certificateCheck = time.Minute

func (r *proxyPlanner) judgeCertificate() error {
	key, now := r.p.LocalKey(r.proxy.Spec.TLSSecretRef.Name), r.p.Input.Now
	if r.p.Input.ChildErrors[plan.ChildKey{Kind: "Secret", Name: key.Name}] != nil {
		return nil
	}
	if r.proxy.Status.CertificateExpiresAt = nil; !plan.Exists(r.seen.certificate) {
		return problem.NotFound(v1alpha1.ReasonCertificateUnusable, "Secret", key).WithFix("Create it, or have cert-manager do so, for *.%s", r.domain).Retried()
	}
	leaf, err := certificateIn(r.seen.certificate, r.domain, now)
	if leaf != nil {
		r.proxy.Status.CertificateExpiresAt = &metav1.Time{Time: leaf.NotAfter}
	}
	if err != nil {
		return problem.Waiting(v1alpha1.ReasonCertificateUnusable, "Secret %s cannot be used: %w", key, err).Retried()
	}
	if lastTenth := leaf.NotAfter.Add(-leaf.NotAfter.Sub(leaf.NotBefore) / 10); !now.Before(lastTenth) {
		r.p.Warn(v1alpha1.ReasonCertificateExpiring, "the certificate in Secret %s ends on %s", key, leaf.NotAfter.UTC().Format(time.RFC3339)).WithFix("Renew it")
	}
	r.p.RunAgainAt(plan.Earliest(leaf.NotAfter, now.Add(certificateCheck)))
	return nil
}
