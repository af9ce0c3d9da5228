package names_test

import (
	"maps"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Running clusters have objects by these names, so a change would orphan them.
func TestNamesNeverChange(t *testing.T) {
	for _, test := range [][2]string{
		{names.Router("prod").Child(), "networkrouter-prod"},
		{names.Router("eu.prod").Child(), "networkrouter-eu.prod"},
		{names.Router("prod").CASecret(), "networkrouter-prod-ca"},
		{names.SetupKeySecret("ci"), "setup-key-ci"},
		{names.ResourcePolicy("web"), "networkresource-web"},
		{names.Router(strings.Repeat("a", 63)).Instance(), strings.Repeat("a", 63)},
		{names.Router(strings.Repeat("a", 64)).Instance(), strings.Repeat("a", 50) + "-ffe054fe7ae0"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
	want := map[string]string{"app.kubernetes.io/name": "networkrouter", "app.kubernetes.io/instance": "prod"}
	if got := names.Router("prod").Selector(); !maps.Equal(got, want) {
		t.Errorf("the selector is %v", got)
	}
}

// legalNames has every length, with a dot or a dash wherever a name may be cut, in pairs that differ only at the end.
func legalNames() (all []string) {
	for _, unit := range []string{"aa", "b.", "c-"} {
		for _, lead := range []string{"", "z"} {
			for stem := lead + unit; len(stem) < validation.DNS1123SubdomainMaxLength; stem += unit {
				all = append(all, stem+"1", stem+"2")
			}
		}
	}
	return all
}

func TestAnyLegalNameGivesLegalAndDistinctNames(t *testing.T) {
	for what, test := range map[string]struct {
		derive   func(string) string
		problems func(string) []string
	}{
		"a ReplicaSet": {func(n string) string { return names.Router(n).Child() + "-5d8f7b9c6d" }, validation.IsDNS1123Subdomain},
		"a label":      {func(n string) string { return names.Router(n).Instance() }, validation.IsValidLabelValue},
		"a CA":         {func(n string) string { return names.Router(n).CASecret() }, validation.IsDNS1123Subdomain},
		"a Secret":     {names.SetupKeySecret, validation.IsDNS1123Subdomain},
		"a policy":     {names.ResourcePolicy, validation.IsDNS1123Subdomain},
	} {
		t.Run(what, func(t *testing.T) {
			sources := map[string]string{}
			for _, name := range legalNames() {
				derived := test.derive(name)
				if problems := test.problems(derived); len(problems) > 0 {
					t.Fatalf("%s gives %s: %v", name, derived, problems)
				}
				if other, taken := sources[derived]; taken {
					t.Fatalf("%s and %s both give %s", name, other, derived)
				}
				sources[derived] = name
			}
		})
	}
}
