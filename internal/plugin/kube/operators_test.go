package kube

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestFill(t *testing.T) {
	for _, test := range []struct{ running, given, want string }{
		{"", "", "false enforce"},
		{"--restrict --tenancy warn", "", "true warn"},
		{"--restrict=false --tenancy=$(MODE)", "", "false warn"},
		{"--restrict --tenancy=$(SECRET)", "--tenancy=enforce", "true enforce"},
		{"--tenancy=$(SECRET)", "", "give that flag"},
		{"--restrict=maybe", "", "give that flag"},
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		restrict, tenancy := flags.Bool("restrict", false, ""), flags.String("tenancy", "enforce", "")
		if err := flags.Parse(strings.Fields(test.given)); err != nil {
			t.Fatal(err)
		}
		err := Operator{&appsv1.Deployment{}, corev1.Container{Args: strings.Fields(test.running), Env: []corev1.EnvVar{{Name: "MODE", Value: "warn"}}}}.Fill(flags)
		if got := fmt.Sprint(*restrict, " ", *tenancy); err == nil && got != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %s, %v", test, got, err)
		}
	}
}
