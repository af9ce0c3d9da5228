package workload

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func TestPeerNameOf(t *testing.T) {
	client := func(fields string) string { return "containers: [{name: other}, {name: netbird, " + fields + "}]" }
	field := func(name, path string) string {
		return "{name: " + name + `, valueFrom: {fieldRef: {fieldPath: "` + path + `"}}}`
	}
	for spec, want := range map[string]PeerName{
		client("env: [{name: NB_HOSTNAME, value: gateway}]") + ", hostname: set, hostNetwork: true":        {Name: "gateway"},
		client("env: [{name: NB_HOSTNAME, value: ''}]") + ", hostname: set":                                {Name: "set"},
		client("env: [" + field("NB_HOSTNAME", "spec.nodeName") + "]"):                                     {Name: "node"},
		client("env: [" + field("NB_HOSTNAME", "metadata.labels['site']") + "]"):                           {Name: "berlin"},
		client("env: [" + field("NB_HOSTNAME", "metadata.annotations['rack']") + "]"):                      {Name: "r1"},
		client("env: [" + field("POD", "metadata.name") + ", {name: NB_HOSTNAME, value: eu-$(POD)}]"):      {Name: "eu-pod"},
		client("env: [{name: NB_HOSTNAME, value: eu-$(POD)}, " + field("POD", "metadata.name") + "]"):      {Name: "pod", MayDiffer: true},
		client("env: [{name: NB_HOSTNAME, valueFrom: {configMapKeyRef: {name: names, key: k}}}]"):          {Name: "pod", MayDiffer: true},
		client("envFrom: [{secretRef: {name: more}}]"):                                                     {Name: "pod", MayDiffer: true},
		client("envFrom: [{secretRef: {name: more}}], env: [{name: NB_HOSTNAME, value: gateway}]"):         {Name: "gateway"},
		"containers: [{name: netbird}, {name: other, env: [{name: NB_HOSTNAME, value: not-the-clients}]}]": {Name: "pod"},
		"hostNetwork: true": {Name: "node", AnyDomain: true},
		"hostname: set, subdomain: s, setHostnameAsFQDN: true": {Name: "set", AnyDomain: true},
	} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod", Labels: map[string]string{"site": "berlin"}, Annotations: map[string]string{"rack": "r1"}}}
		if err := yaml.UnmarshalStrict([]byte("{nodeName: node, "+spec+"}"), &pod.Spec); err != nil {
			t.Fatal(err)
		}
		for _, state := range []string{"whole", "trimmed", "trimmed twice"} {
			if got := PeerNameOf(pod); got != want {
				t.Errorf("%s, %s: got %+v, want %+v", spec, state, got, want)
			}
			pod.Spec, pod.Annotations = HostnameSpec(pod), nil
		}
	}
}

func TestANodesNameMatchesWithOrWithoutItsDomain(t *testing.T) {
	for _, c := range []struct {
		node, peer string
		want       bool
	}{
		{"ip-1.ec2.internal", "ip-1", true},
		{"worker", "Worker.example.com", true},
		{"worker", "worker-2", false},
		{"worker.a", "worker.b", false},
		{"", "worker", false},
	} {
		if got := (PeerName{Name: c.node, AnyDomain: true}).Matches(c.peer); got != c.want {
			t.Errorf("node %q and peer %q: got %t", c.node, c.peer, got)
		}
	}
}
