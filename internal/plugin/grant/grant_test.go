package grant

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

func TestPolicy(t *testing.T) {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "sql", Port: 5432}, {Name: "admin", Port: 80}}}}
	exposed := []*v1alpha1.NetworkResource{{ObjectMeta: metav1.ObjectMeta{Name: "database"}, Spec: v1alpha1.NetworkResourceSpec{ServiceRef: &v1alpha1.LocalReference{Name: "db"}}}}
	until := time.Date(2030, 1, 1, 2, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		group, ports string
		service      *corev1.Service
		resources    []*v1alpha1.NetworkResource
		want         string
	}{
		{"oncall", "", service, exposed, "database 5432/TCP, 80/TCP"},
		{"On call: \"EU\" #1", "sql", service, exposed, "database 5432/TCP"},
		{strings.Repeat("long", 60), "53/udp", nil, nil, "db 53/UDP"},
		{"oncall", "nope", service, exposed, "--port"},
		{"oncall", "", service, nil, "no NetworkResource exposes"},
		{" ", "", service, exposed, "--group"},
	} {
		out, err := Policy(Request{types.NamespacedName{Namespace: "shop", Name: "db"}, []string{test.group}, nil, strings.Fields(test.ports), until}, test.service, test.resources)
		if err != nil {
			if !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("want %q, got %v", test.want, err)
			}
			continue
		}
		var text strings.Builder
		err = out.List().WriteYAML(&text)
		in := previewtest.Read(text.String())
		if err != nil || in.Err() != nil {
			t.Fatal(err, in.Err())
		}
		spec := in.Objects[0].Object.(*v1alpha1.AccessPolicy).Spec
		if rule := spec.Rules[0]; rule.To[0].ResourceRef.Name+" "+access.Ports(rule.Ports).String() != test.want || rule.From[0].Name != test.group || !spec.ExpiresAt.Time.Equal(until) {
			t.Errorf("want %q, got:\n%s", test.want, &text)
		}
	}
}

func TestPolicyForAPerson(t *testing.T) {
	g := NewWithT(t)
	request := Request{Service: types.NamespacedName{Namespace: "shop", Name: "db"}, People: []string{" Ada@Example.com", "ada@example.com"}, Ports: []string{"5432"}}
	request.Until = time.Date(2030, 1, 1, 2, 0, 0, 0, time.UTC)
	out, err := Policy(request, nil, nil)
	g.Expect(err).NotTo(HaveOccurred())
	var text strings.Builder
	g.Expect(out.List().WriteYAML(&text)).To(Succeed())
	policy := previewtest.Read(text.String()).Objects[0].Object.(*v1alpha1.AccessPolicy)
	g.Expect(policy.Name).To(HavePrefix("grant-db-ada-example"))
	g.Expect(policy.Spec.Rules[0].From).To(Equal([]v1alpha1.Source{{Person: "ada@example.com"}}))

	request.People = []string{"ada"}
	g.Expect(Policy(request, nil, nil)).Error().To(MatchError(`--person: "ada" is no e-mail address`))
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"2h": 2 * time.Hour, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "": 0, "0": 0, "-1h": 0, "2": 0, "9999y": 0} {
		if got, err := ParseDuration(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("ParseDuration(%q) = %s, %v", text, got, err)
		}
	}
}

func TestParseService(t *testing.T) {
	for text, want := range map[string]string{"web": "here/web", "shop/web": "shop/web", "": "", "/web": "", "a/b/c": "", "web.shop": ""} {
		if got, err := ParseService(text, "here"); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("ParseService(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
}
