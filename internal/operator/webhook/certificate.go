package webhook

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const (
	lifetime    = 365 * 24 * time.Hour
	renewBefore = lifetime / 3
	clockSkew   = time.Hour
	// overlap is how long the API server goes on trusting a replaced certificate, which a replica may still serve.
	overlap = 10 * time.Minute
	// maxTrusted bounds the bundle if the operator keeps crashing between announcing a certificate and saving it.
	maxTrusted = 3

	savedAtAnnotation = "netbird.io/certificate-saved-at"
)

// certificate signs itself, so the API server trusts just it, and there is no CA whose key could sign another.
type certificate struct {
	leaf            *x509.Certificate
	certPEM, keyPEM []byte
}

func issue(host string, now time.Time) (*certificate, error) {
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: names.Operator},
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return nil, fmt.Errorf("encoding a key: %w", err)
	}
	leaf, err := x509.ParseCertificate(der)
	return &certificate{leaf: leaf, certPEM: encode(der), keyPEM: keyPEM}, err
}

func encode(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: der})
}

// keyPairIn returns nil for a Secret that is blank or damaged.
func keyPairIn(secret *corev1.Secret) *tls.Certificate {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return nil
	}
	return &pair
}

func needsRenewal(secret *corev1.Secret, host string, now time.Time) bool {
	pair := keyPairIn(secret)
	return pair == nil || pair.Leaf.VerifyHostname(host) != nil || now.Before(pair.Leaf.NotBefore) || now.After(pair.Leaf.NotAfter.Add(-renewBefore))
}

// bundle is what the API server must trust: the next certificate if one is about to be saved, the Secret's,
// and what it trusts now for as long as a replica may serve that.
func bundle(next *certificate, secret *corev1.Secret, trustedNow []byte, now time.Time) []byte {
	var trusted []*x509.Certificate
	if next != nil {
		trusted = append(trusted, next.leaf)
	}
	if pair := keyPairIn(secret); pair != nil {
		trusted = append(trusted, pair.Leaf)
	}
	if savedAt, _ := time.Parse(time.RFC3339, secret.Annotations[savedAtAnnotation]); next != nil || now.Before(savedAt.Add(overlap)) {
		earlier, _ := certutil.ParseCertsPEM(trustedNow)
		trusted = append(trusted, earlier...)
	}
	var blocks [][]byte
	for i, each := range trusted {
		if slices.IndexFunc(trusted, each.Equal) == i && now.Before(each.NotAfter) && len(blocks) < maxTrusted {
			blocks = append(blocks, encode(each.Raw))
		}
	}
	return bytes.Join(blocks, nil)
}
