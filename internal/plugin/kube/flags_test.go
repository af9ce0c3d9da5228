package kube

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestFill(t *testing.T) {
	for _, test := range []struct{ running, given, want string }{
		{"", "", "false enforce"},
		{"--restrict-namespaces --tenancy warn", "", "true warn"},
		{"--restrict-namespaces=false --tenancy=$(MODE)", "", "false warn"},
		{"--restrict-namespaces --tenancy=$(SECRET)", "--tenancy=enforce", "true enforce"},
		{"--tenancy=$(SECRET)", "", "give that flag"},
		{"--restrict-namespaces=maybe", "", "give that flag"},
	} {
		flags := NewFlags()
		if err := flags.Parse(strings.Fields(test.given)); err != nil {
			t.Fatal(err)
		}
		container := corev1.Container{Args: strings.Fields(test.running), Env: []corev1.EnvVar{{Name: "MODE", Value: "warn"}}}
		err := flags.Fill(Operator{&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "netbird"}}, container})
		if got := fmt.Sprint(flags.Lookup("restrict-namespaces").Value, " ", flags.Lookup("tenancy").Value); err == nil && got != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %s, %v", test, got, err)
		}
	}
}
