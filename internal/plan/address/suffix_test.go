package address_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

func TestServiceSuffix(t *testing.T) {
	for _, test := range []struct {
		text     string
		verbatim bool
		want     string
	}{
		{"svc.cluster.local", false, "svc.cluster.local"},
		{".SVC.Cluster.Local.", false, "svc.cluster.local"},
		{"svc", false, "svc"},
		{"cluster.local", false, "svc.cluster.local"},
		{".eu.example.internal.", false, "svc.eu.example.internal"},
		{"svcs.example.internal", false, "svc.svcs.example.internal"},
		{"eu.svc.example", false, "svc.eu.svc.example"},
		{"eu.example.internal", true, "eu.example.internal"},
		{"*.cluster.local", false, ""},
		{"a b", true, ""},
		{"", false, ""},
	} {
		if got, err := address.ServiceSuffix(test.text, test.verbatim); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
