package webhook

import (
	"bytes"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const testHost = "webhook.netbird.svc"

var testNow = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func issuedAgo(t *testing.T, age time.Duration) *certificate {
	issued, err := issue(testHost, testNow.Add(-age))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return issued
}

func savedAgo(c *certificate, age time.Duration) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{savedAtAnnotation: testNow.Add(-age).Format(time.RFC3339)}},
		Data:       map[string][]byte{corev1.TLSCertKey: c.certPEM, corev1.TLSPrivateKeyKey: c.keyPEM},
	}
}

func TestNeedsRenewal(t *testing.T) {
	g, young := NewWithT(t), issuedAgo(t, lifetime/2)
	g.Expect(needsRenewal(savedAgo(young, 0), testHost, testNow)).To(BeFalse())
	for name, secret := range map[string]*corev1.Secret{
		"missing":     {},
		"old":         savedAgo(issuedAgo(t, lifetime*3/4), 0),
		"not yet due": savedAgo(issuedAgo(t, -2*clockSkew), 0),
		"another key": savedAgo(&certificate{certPEM: young.certPEM, keyPEM: issuedAgo(t, 0).keyPEM}, 0),
	} {
		g.Expect(needsRenewal(secret, testHost, testNow)).To(BeTrue(), name)
	}
	g.Expect(needsRenewal(savedAgo(young, 0), "127.0.0.1", testNow)).To(BeTrue(), "another host")
}

func TestBundle(t *testing.T) {
	old, fresh, rival, expired := issuedAgo(t, lifetime*3/4), issuedAgo(t, 0), issuedAgo(t, 0), issuedAgo(t, 2*lifetime)
	of := func(certificates ...*certificate) string {
		var joined bytes.Buffer
		for _, each := range certificates {
			joined.Write(each.certPEM)
		}
		return joined.String()
	}
	for _, c := range []struct {
		name             string
		next             *certificate
		secret           *corev1.Secret
		trustedNow, want string
	}{
		{"the first", fresh, &corev1.Secret{}, "", of(fresh)},
		{"a renewal is announced", fresh, savedAgo(old, lifetime), of(old), of(fresh, old)},
		{"the Secret was deleted", fresh, &corev1.Secret{}, of(old), of(fresh, old)},
		{"a renewal was saved", nil, savedAgo(fresh, overlap/2), of(fresh, old), of(fresh, old)},
		{"the overlap is over", nil, savedAgo(fresh, 2*overlap), of(fresh, old), of(fresh)},
		{"two leaders announce", fresh, savedAgo(old, lifetime), of(rival, old), of(fresh, old, rival)},
		{"the configuration was deleted", nil, savedAgo(old, lifetime), "", of(old)},
		{"all has expired", fresh, savedAgo(expired, lifetime), of(expired), of(fresh)},
		{"crashes do not pile up", fresh, savedAgo(old, lifetime), of(rival, issuedAgo(t, 0), old), of(fresh, old, rival)},
	} {
		NewWithT(t).Expect(string(bundle(c.next, c.secret, []byte(c.trustedNow), testNow))).To(Equal(c.want), c.name)
	}
}
