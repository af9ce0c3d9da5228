package upgrade

import (
	"context"
	"fmt"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// The patterns that 71d60e0 released. Rules with messages have replaced them, and the format date-time.
var (
	releasedTime     = regexp.MustCompile(`^[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	releasedDuration = regexp.MustCompile(`^([0-9]+(\.[0-9]+)?(s|m|h))+$`)
)

// provenFormats names the formats that a field no longer declares, if the API server still accepts just the same for it.
func provenFormats(t *testing.T) []string {
	g := NewWithT(t)
	control, err := cluster.Start(context.WithoutCancel(t.Context()), cluster.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(control.Stop()).To(Succeed()) }()

	expectVerdicts := func(kind, spec, field string, values []string, released func(string) bool) {
		objects, err := cluster.Decode(fmt.Sprintf("{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: a}, spec: {%s}}", kind, spec))
		g.Expect(err).NotTo(HaveOccurred())
		for _, value := range values {
			object := objects[0].DeepCopy()
			object.SetNamespace(metav1.NamespaceDefault)
			g.Expect(unstructured.SetNestedField(object.Object, value, "spec", field)).To(Succeed())
			if err := control.Client.Create(t.Context(), object, client.DryRunAll); released(value) {
				g.Expect(err).NotTo(HaveOccurred(), "%s: %q", field, value)
			} else {
				g.Expect(err).To(MatchError(apierrors.IsInvalid, "IsInvalid"), "%s: %q", field, value)
			}
		}
	}
	expectVerdicts("AccessPolicy", "rules: [{from: [{name: a}], to: [{group: {name: b}}], ports: [{port: 22}]}]", "expiresAt", times(),
		func(value string) bool { return releasedTime.MatchString(value) && strfmt.IsDateTime(value) })
	for _, field := range []string{"duration", "renewalOverlap"} {
		expectVerdicts("SetupKey", "name: k", field, durations(), releasedDuration.MatchString)
	}
	return []string{"AccessPolicy/v1alpha1.spec.expiresAt string date-time"}
}

// times takes each part of a time through all its values, and the end of every month and century.
func times() []string {
	values := []string{
		"", "2h", "2030-01-01", "2030-01-01T00:00:00", "2030-01-01t00:00:00z", "2030-01-01 00:00:00Z", "2030-01-01T00:00:00Z\n",
		"0999-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "2030-01-01T00:00:00.123456789012345Z", "2030-01-01T00:00:00.Z",
		"2030-01-01T00:00:00,5Z", "2030-01-01T00:00:00+0100", "12030-01-01T00:00:00Z",
	}
	for n := range 100 {
		for _, layout := range []string{
			"20%02d-02-29T00:00:00Z", "%02d00-02-29T00:00:00Z", "2030-%02d-01T00:00:00Z", "2030-01-%02dT00:00:00Z", "2030-01-01T%02d:00:00Z",
			"2030-01-01T00:%02d:00Z", "2030-01-01T00:00:%02dZ", "2030-01-01T00:00:00+%02d:00", "2030-01-01T00:00:00-00:%02d",
		} {
			values = append(values, fmt.Sprintf(layout, n))
		}
	}
	for month := 1; month <= 12; month++ {
		for day := 28; day <= 32; day++ {
			values = append(values, fmt.Sprintf("2031-%02d-%dT00:00:00Z", month, day), fmt.Sprintf("2032-%02d-%dT00:00:00Z", month, day))
		}
	}
	return values
}

func durations() (values []string) {
	parts := []string{"", "0", "30", "1.5", ".", "-", "s", "m", "h", "d", "ms", "1h", "2.5m", "1x5s", "99999999999999999999h", " ", "\n"}
	for _, first := range parts {
		for _, second := range parts {
			values = append(values, first+second)
		}
	}
	return values
}
