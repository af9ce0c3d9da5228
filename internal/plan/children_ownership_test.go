package plan

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestStillOwningWhatWasApplied(t *testing.T) {
	const (
		applied = `{"metadata": {"name": "n", "finalizers": ["a"]}, "spec": {"replicas": 2, "tolerations": [{"key": "k"}],
			"containers": [{"name": "c", "image": "i", "ports": [{"containerPort": 80}]}]}}`
		replicas = `"f:replicas": {},`
		fields   = `{"f:metadata": {"f:finalizers": {"v:\"a\"": {}}}, "f:spec": {` + replicas + `"f:tolerations": {},
			"f:containers": {"k:{\"name\":\"c\"}": {".": {}, "f:name": {}, "f:image": {},
			"f:ports": {"k:{\"containerPort\":80,\"protocol\":\"TCP\"}": {".": {}, "f:containerPort": {}}}}}}}`
	)
	for name, c := range map[string]struct {
		// taken is the part of our fields that the other manager has.
		taken, other string
		want         bool
	}{
		"untouched":             {want: true},
		"kubectl set image":     {taken: `"f:image": {},`},
		"an atomic list edited": {taken: `"f:tolerations": {},`},
		"another port":          {taken: "0"},
		"kubectl scale":         {taken: replicas, other: "kubectl"},
		"an autoscaler":         {taken: replicas, other: "kube-controller-manager", want: true},
		"nothing is ours":       {taken: fields[1 : len(fields)-1]},
	} {
		var want map[string]any
		var ours metav1.FieldsV1
		if err := errors.Join(json.Unmarshal([]byte(applied), &want), json.Unmarshal([]byte(strings.Replace(fields, c.taken, "", 1)), &ours)); err != nil {
			t.Fatal(name, err)
		}
		live := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{AppliedAnnotation: "x"}, ManagedFields: []metav1.ManagedFieldsEntry{
			{Manager: c.other, Operation: metav1.ManagedFieldsOperationUpdate, Subresource: "scale"},
			{Manager: "netbird-operator", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: &ours},
		}}}
		live.ManagedFields = ChildManagedFields(live)
		if got := stillOwns(want, live); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
