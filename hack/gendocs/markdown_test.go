package main

import "testing"

func TestMeaningMakesACellOfAComment(t *testing.T) {
	for comment, want := range map[string]string{
		"Name is the object's\nname.":                        "The object's name.",
		"Suspend stops changes.":                             "Stops changes.",
		"ReasonExpired means that expiresAt has passed.":     "expiresAt has passed.",
		"ReasonSuspended means that spec.suspend is set.":    "spec.suspend is set.",
		"ReasonDegraded warns that some pods are gone.":      "A warning: some pods are gone.",
		"ReasonNoPolicy means, on Reachable, that none does": "On `Reachable`: none does",
		"Name is <cluster>/<name>.":                          "`<cluster>/<name>`.",
		"Address is an IP or *.domain.":                      "An IP or `*.domain`.",
		"Mode is like --router-mode, a | b.":                 "Like `--router-mode`, a \\| b.",
	} {
		if got := meaning(comment); got != want {
			t.Errorf("meaning(%q) = %q, want %q", comment, got, want)
		}
	}
}
