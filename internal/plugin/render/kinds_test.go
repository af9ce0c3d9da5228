package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

func manifestOf(kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: %s, namespace: vpn}, spec: {%s}}\n", kind, name, spec)
}

const (
	proxySpec   = "clusterName: eu, serviceAccountName: api"
	profileSpec = "setupKeyRef: {name: key}"
	egressSpec  = "networkRouterRef: {name: prod}, target: {ip: {address: 10.0.0.1}}, ports: [{name: db, port: 5432}]"
)

var renderedObject = regexp.MustCompile(`(?ms)^kind: (Deployment|Pod)$.*?^  name: (\S+)`)

func TestEachKindShowsItsPods(t *testing.T) {
	egresses := manifestOf("NetworkEgress", "a", egressSpec) + manifestOf("NetworkEgress", "b", egressSpec)
	bothSets := []string{"Deployment networkegress-prod", "Deployment networkrouter-prod"}
	for name, test := range map[string]struct {
		input, text, warning string
		objects              []string
	}{
		"a proxy": {input: manifestOf("ClusterProxy", "eu", proxySpec), objects: []string{"Deployment clusterproxy-eu"}, text: "image: operator:1"},
		"a proxy for another server": {
			input: manifestOf("ClusterProxy", "eu", proxySpec+", apiServer: 'https://api.example.com'"), objects: []string{"Deployment clusterproxy-eu"},
			text: "--api-server=https://api.example.com", warning: "--allowed-api-servers",
		},
		"a profile": {
			input: manifestOf("SidecarProfile", "web", profileSpec+", containerOverride: {image: 'client:2'}"), objects: []string{"Pod web"}, text: "image: client:2",
		},
		"egresses share their router's pods": {input: egresses + manifestOf("NetworkRouter", "prod", ""), objects: bothSets, text: "egress-forwarder"},
		"a router's override for them": {
			input: egresses + manifestOf("NetworkRouter", "prod", "egress: {workloadOverride: {replicas: 7}}"), objects: bothSets, text: "replicas: 7",
		},
		"egresses alone": {input: egresses, objects: bothSets[:1], text: "image: operator:1", warning: "router prod is not in the input"},
	} {
		t.Run(name, func(t *testing.T) {
			set, err := manifests.Parse(manifests.File{Name: "f", Content: []byte(test.input)})
			if err != nil {
				t.Fatal(err)
			}
			list, warnings, err := Render(set, workload.Settings{Image: "client:1", OperatorImage: "operator:1"}, "")
			var out strings.Builder
			if err != nil || list.WriteYAML(&out) != nil {
				t.Fatal(err)
			}
			var objects []string
			for _, match := range renderedObject.FindAllStringSubmatch(out.String(), -1) {
				objects = append(objects, match[1]+" "+match[2])
			}
			if slices.Sort(objects); !slices.Equal(objects, test.objects) || !strings.Contains(out.String(), test.text) {
				t.Errorf("got %q, want %q with %q:\n%s", objects, test.objects, test.text, &out)
			}
			if got := strings.Join(warnings, "\n"); (got == "") != (test.warning == "") || !strings.Contains(got, test.warning) {
				t.Errorf("got the warnings %q, want %q", got, test.warning)
			}
		})
	}
}

func TestMistakesInEachKindAreNamed(t *testing.T) {
	const typo = "workloadOverride: {podTemplate: {spec: {tolerashuns: []}}}"
	for want, input := range map[string]string{
		"spec.workloadOverride.podTemplate.spec.tolerashuns":        manifestOf("ClusterProxy", "eu", proxySpec+", "+typo),
		"spec.egress.workloadOverride.podTemplate.spec.tolerashuns": manifestOf("NetworkRouter", "prod", "egress: {"+typo+"}"),
		"spec.containerOverride.imaje":                              manifestOf("SidecarProfile", "web", profileSpec+", containerOverride: {imaje: x}"),
		"spec.podSelector: ":                                        manifestOf("SidecarProfile", "web", profileSpec+", podSelector: {matchExpressions: [{key: a, operator: Is}]}"),
		"spec: give one of setupKeyRef":                             manifestOf("SidecarProfile", "web", ""),
		"spec.apiServer":                                            manifestOf("ClusterProxy", "eu", proxySpec+", apiServer: 'http://api.example.com'"),
		"spec.networkRouterRef.name":                                manifestOf("NetworkEgress", "a", ""),
		`unknown field "spec.port"`:                                 manifestOf("NetworkEgress", "a", egressSpec+", port: 1"),
		`kind: "clusterproxy" must be ClusterProxy`:                 manifestOf("clusterproxy", "eu", proxySpec),
		"metadata.name: ClusterProxy eu is also in":                 strings.Repeat(manifestOf("ClusterProxy", "eu", proxySpec), 2),
	} {
		if got, err := renderText(input); got != "" || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
