package lint

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

const sound = `apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata:
  name: prod
spec: {}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    note: fine
spec:
  ports:
    - port: 443
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata:
  name: web
spec:
  networkRouterRef:
    name: prod
  serviceRef:
    name: web
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata:
  name: staff
spec:
  expiresAt: "2028-01-01T00:00:00Z"
  rules:
    - from:
        - name: devs
      to:
        - resourceRef: {name: web}
      ports:
        - port: 443
`

func TestFindings(t *testing.T) {
	const ours = "---\napiVersion: netbird.io/v1alpha1\n"
	routed := func(router string) string {
		return ours + "kind: NetworkResource\nmetadata: {name: " + router + "-lan}\nspec:\n  networkRouterRef: {name: " + router + "}\n  address: 192.0.2.0/24\n"
	}
	for name, test := range map[string]struct{ old, edit, more, want string }{
		"a sound file":          {},
		"other kinds":           {more: "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"},
		"an unknown field":      {old: "  serviceRef:", edit: "  alias: x\n  serviceRef:", want: "24 error Invalid"},
		"a value out of range":  {old: "        - port: 443", edit: "        - port: 70000", want: "39 error Invalid"},
		"a CEL rule":            {old: "  serviceRef:", edit: "  address: 192.0.2.1\n  serviceRef:", want: "21 error Invalid"},
		"a refused router":      {old: "spec: {}", edit: "spec: {metric: 0}", want: "5 error Invalid"},
		"a misspelt kind":       {old: "kind: AccessPolicy", edit: "kind: AccesPolicy", want: "28 error Invalid"},
		"broken YAML":           {old: "  name: staff", edit: "  name: [staff", want: "30 error Invalid"},
		"a missing Service":     {old: "  serviceRef:\n    name: web", edit: "  serviceRef:\n    name: wbe", want: "24 error ServiceNotFound"},
		"a missing router":      {old: "    name: prod", edit: "    name: prdo", want: "22 error RouterNotFound"},
		"a missing resource":    {old: "{name: web}", edit: "{name: wbe}", want: "37 error ResourceNotFound"},
		"a missing Group":       {old: "- name: devs", edit: "- localRef: {name: devs}", want: "35 error GroupNotFound"},
		"a misspelt annotation": {old: "note: fine", edit: "netbird.io/acess-from: devs", want: "12 warning UnknownAnnotation"},
		"expired access":        {old: "2028", edit: "2026"},
		"an overlap":            {more: routed("prod") + routed("other") + ours + "kind: NetworkRouter\nmetadata: {name: other}\nspec: {}\n", want: "46 warning AddressOverlap, 53 warning AddressOverlap"},
		"a limit":               {more: "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop, annotations: {netbird.io/allowed-source-groups: ops}}\n", want: "35 error NotPermitted"},
		"a Service that leads anywhere": {
			more: "---\napiVersion: v1\nkind: Service\nmetadata: {name: any, namespace: other, annotations: {netbird.io/network-router: shop/prod, netbird.io/access-from: devs}}\nspec: {ports: [{port: 80}]}\n",
			want: "43 error NotPermitted",
		},
		"two forms of an object": {more: ours + "kind: NetworkRouter\nmetadata: {name: prod}\nspec: {metric: 5}\n", want: "42 error Invalid"},
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.Replace(sound, test.old, test.edit, 1) + test.more
			// As Windows editors save it.
			for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
				report, err := Run(previewtest.New, previewtest.Read(text))
				var found []string
				for _, finding := range report.Findings {
					if found = append(found, fmt.Sprint(finding.Line, " ", finding.Severity, " ", finding.Reason)); finding.File != "in.yaml" || finding.Fix == "" {
						t.Errorf("no file or no fix: %+v", finding)
					}
				}
				if got := strings.Join(found, ", "); err != nil || got != test.want {
					t.Fatalf("want %q, got %q, %v\n%+v", test.want, got, err, report.Findings)
				}
			}
		})
	}
}

func TestWhatARootlessRouterLacksIsANote(t *testing.T) {
	report, err := Run(previewtest.New, previewtest.Read(strings.Replace(sound, "spec: {}", "spec: {mode: Rootless}", 1)))
	NewWithT(t).Expect(report, err).To(And(HaveField("Findings", BeEmpty()), HaveField("Notes", ContainElement(MatchRegexp("^AccessPolicy shop/staff: .* has no agent")))))
}
