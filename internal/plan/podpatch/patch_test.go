package podpatch

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/test/oracle/podpatchtest"
)

const basePod = `
spec:
  volumes: [{name: netbird-lib, emptyDir: {}}]
  initContainers: [{name: enable-forwarding, image: i, env: [{name: FIRST, value: a}]}]
  containers:
  - name: netbird
    image: i
    env: [{name: NB_SETUP_KEY, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: NB_LOG_LEVEL, value: info}]
    volumeMounts: [{name: netbird-lib, mountPath: /var/lib/netbird}]
    securityContext: {runAsUser: 0, readOnlyRootFilesystem: true}
    readinessProbe: {exec: {command: [ready]}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}
    livenessProbe: {exec: {command: [live]}}
    lifecycle: {preStop: {exec: {command: [stop]}}}
`

var testPath = field.NewPath("podTemplate")

func baseTemplate(t testing.TB) *corev1ac.PodTemplateSpecApplyConfiguration {
	t.Helper()
	base := corev1ac.PodTemplateSpec()
	if err := json.Unmarshal(podpatchtest.ToJSON(t, basePod), base); err != nil {
		t.Fatal(err)
	}
	return base
}

func patched(t testing.TB, raw []byte) (*corev1ac.PodTemplateSpecApplyConfiguration, error) {
	patch, err := Parse(testPath, &runtime.RawExtension{Raw: raw})
	if err != nil {
		return nil, err
	}
	template, err := patch.Apply(baseTemplate(t))
	if err != nil {
		return nil, err
	}
	return template, Validate(testPath, template)
}

func onClient(fields string) string { return "spec: {containers: [{name: netbird, " + fields + "}]}" }

const clientAt = "spec.containers.netbird."

var workingPatches = map[string]struct {
	patch string
	want  map[string]string
}{
	"added container": {
		patch: "spec: {containers: [{name: a, image: i, env: [{name: X, $patch: delete}], resources: {$patch: replace, limits: {cpu: 0.5}}, args: null}]}",
		want:  map[string]string{"spec.containers.*.name": "[netbird, a]", "spec.containers.a": "{name: a, image: i, resources: {limits: {cpu: 500m}}}"},
	},
	"tolerations and volumes": {
		patch: "spec: {tolerations: [{$patch: replace}, {operator: Exists}], volumes: [{name: v, emptyDir: {}}]}",
		want:  map[string]string{"spec.tolerations": "[{operator: Exists}]", "spec.volumes.*.name": "[v, netbird-lib]"},
	},
	"one alternative displaces another": {
		patch: "spec: {volumes: [{name: netbird-lib, hostPath: {path: /x}}], containers: [{name: netbird, readinessProbe: {tcpSocket: {port: 1}}, " +
			"env: [{name: NB_SETUP_KEY, value: k}, {name: NB_LOG_LEVEL, valueFrom: {configMapKeyRef: {name: c, key: k}}}]}]}",
		want: map[string]string{
			"spec.volumes":                      "[{name: netbird-lib, hostPath: {path: /x}}]",
			clientAt + "env.NB_SETUP_KEY":       "{name: NB_SETUP_KEY, value: k}",
			clientAt + "env.NB_LOG_LEVEL.value": "null",
			clientAt + "readinessProbe":         "{tcpSocket: {port: 1}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}",
		},
	},
	"deletions": {
		patch: "spec: {initContainers: [{name: enable-forwarding, $patch: delete}], containers: [{name: netbird, livenessProbe: {$patch: delete}, lifecycle: null}]}",
		want:  map[string]string{"spec.initContainers": "null", clientAt + "livenessProbe": "null", clientAt + "lifecycle": "null"},
	},
	"replacements": {
		patch: "spec: {nodeSelector: {$patch: replace, a: b}, containers: [{name: netbird, securityContext: {$patch: replace, runAsUser: 7}, env: [{$patch: replace}, {name: A}]}]}",
		want:  map[string]string{"spec.nodeSelector": "{a: b}", clientAt + "securityContext": "{runAsUser: 7}", clientAt + "env": "[{name: A}]"},
	},
	"retainKeys": {
		patch: onClient("securityContext: {$retainKeys: [runAsUser, privileged], privileged: true}"),
		want:  map[string]string{clientAt + "securityContext": "{runAsUser: 0, privileged: true}"},
	},
	"setElementOrder": {
		patch: "spec: {$setElementOrder/initContainers: [{name: enable-forwarding}, {name: a}], initContainers: [{name: a, image: i}]}",
		want:  map[string]string{"spec.initContainers.*.name": "[enable-forwarding, a]"},
	},
	"the base's env comes first, in every container": {
		patch: "spec: {initContainers: [{name: enable-forwarding, env: [{name: A}]}], containers: [{name: netbird, env: [{name: A}]}]}",
		want:  map[string]string{"spec.initContainers.*.env.*.name": "[[FIRST, A]]", clientAt + "env.*.name": "[NB_SETUP_KEY, NB_LOG_LEVEL, A]"},
	},
	"env in the patch's order": {
		patch: onClient("$setElementOrder/env: [{name: A}, {name: NB_LOG_LEVEL}, {name: NB_SETUP_KEY}], env: [{name: A}]"),
		want:  map[string]string{clientAt + "env.*.name": "[A, NB_LOG_LEVEL, NB_SETUP_KEY]"},
	},
}

// brokenPatches maps each patch to the path, below podTemplate, that its error names.
var brokenPatches = map[string]string{
	"[]":                                     "",
	"text":                                   "",
	"spec: {nodeselector: {a: b}}":           ".spec.nodeselector",
	"spec: {nodeselector: null}":             ".spec.nodeselector",
	"spec: {hostNetwork: 'true'}":            ".spec.hostNetwork",
	"spec: {tolerations: {key: a}}":          ".spec.tolerations",
	"spec: {containers: [null]}":             ".spec.containers[0]",
	"spec: {containers: [{image: i}]}":       ".spec.containers[0].name",
	"spec: {containers: [{name: {a: b}}]}":   ".spec.containers[0].name",
	"spec: {containers: [{name: netbrid}]}":  ".spec.containers[netbrid].image",
	"spec: {containers: null}":               ".spec.containers",
	"spec: null":                             ".spec.containers",
	"$patch: delete":                         ".spec.containers",
	"spec: {$patch: merge}":                  ".spec.$patch",
	"spec: {$path: delete}":                  ".spec.$path",
	"spec: {$retainKeys: [a], hostname: b}":  ".spec.$retainKeys",
	"metadata: {labels: {team: not valid}}":  ".metadata.labels[team]",
	"metadata: {labels: {example.com/a: 1}}": ".metadata.labels[example.com/a]",

	"spec: {$setElementOrder/volumes: [{name: a}], volumes: [{name: b}]}": ".spec.$setElementOrder/volumes",
	"spec: {volumes: [{name: netbird-lib, $patch: delete}]}":              ".spec.containers[netbird].volumeMounts[/var/lib/netbird].name",

	onClient("$patch: delete"):                                  ".spec.containers",
	onClient("$patch: replace"):                                 ".spec.containers[0].$patch",
	onClient("env: [{name: A, value: 1}]"):                      ".spec.containers[0].env[0].value",
	onClient("resources: {limits: {memory: 1GB}}"):              ".spec.containers[0].resources.limits.memory",
	onClient("resources: {limits: {memory: '1e999999999 '}}"):   ".spec.containers[0].resources.limits.memory",
	onClient("volumeMounts: [{name: ssh-etc, mountPath: /x}]"):  ".spec.containers[netbird].volumeMounts[/x].name",
	onClient("volumeMounts: [{mountPath: /x, readOnly: true}]"): ".spec.containers[netbird].volumeMounts[/x].name",
}

func TestApply(t *testing.T) {
	for name, tc := range workingPatches {
		t.Run(name, func(t *testing.T) {
			template, err := patched(t, podpatchtest.ToJSON(t, tc.patch))
			if err != nil {
				t.Fatal(err)
			}
			for path, want := range tc.want {
				podpatchtest.ExpectAt(t, template, path, want)
			}
		})
	}
}

func TestMistakesNameTheirField(t *testing.T) {
	for patch, path := range brokenPatches {
		_, err := patched(t, podpatchtest.ToJSON(t, patch))
		if want := "podTemplate" + path + ": "; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that starts with %q", patch, err, want)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	// fieldsV1 is the one place in a template that takes any JSON. It is the fifth level.
	for levels, refused := range map[int]bool{31: false, 32: false, 33: true, 129: true, 9993: true} {
		for _, brackets := range [][2]string{{`{"a":`, "}"}, {"[", "]"}} {
			value := strings.Repeat(brackets[0], levels-5) + "1" + strings.Repeat(brackets[1], levels-5)
			_, err := Parse(testPath, &runtime.RawExtension{Raw: []byte(`{"metadata":{"managedFields":[{"fieldsV1":` + value + `}]}}`)})
			if (err != nil) != refused || refused && err.Error() != "podTemplate: is nested deeper than the limit of 32 levels" {
				t.Errorf("%d levels of %s: got %v", levels, brackets, err)
			}
		}
	}
}

func TestWithoutContainers(t *testing.T) {
	whole, err := Parse(testPath, &runtime.RawExtension{Raw: podpatchtest.ToJSON(t, "spec: {containers: [{name: own, image: i}, {name: old}]}")})
	if err != nil {
		t.Fatal(err)
	}
	rest, removed := whole.WithoutContainers("own", "old")
	if len(removed) != 1 || removed[0].Name != "old" || removed[0].Path.String() != "podTemplate.spec.containers[1]" {
		t.Errorf("removed %v, want old alone", removed)
	}
	for want, patch := range map[string]Patch{"[netbird, own]": rest, "[netbird, own, old]": whole} {
		template, err := patch.Apply(baseTemplate(t))
		if err != nil {
			t.Fatal(err)
		}
		podpatchtest.ExpectAt(t, template, "spec.containers.*.name", want)
	}
}

func FuzzApply(f *testing.F) {
	for _, tc := range workingPatches {
		f.Add(podpatchtest.ToJSON(f, tc.patch))
	}
	for patch := range brokenPatches {
		f.Add(podpatchtest.ToJSON(f, patch))
	}
	directiveKey := regexp.MustCompile(`[{,]"\$[^"\\]*":`)
	f.Fuzz(func(t *testing.T, raw []byte) {
		template, err := patched(t, raw)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "podTemplate") {
				t.Fatalf("the error names no field: %v", err)
			}
			return
		}
		podpatchtest.ExpectAt(t, template.Spec.Containers[0], "name", "netbird")
		patch, _ := Parse(testPath, &runtime.RawExtension{Raw: raw})
		want, _ := json.Marshal(template)
		for range 2 {
			again, _ := patch.Apply(baseTemplate(t))
			if got, _ := json.Marshal(again); string(got) != string(want) || directiveKey.Match(got) {
				t.Errorf("the result varies or holds a directive:\n%s\n%s", want, got)
			}
		}
	})
}
