package packaging

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// health is what Flux and Argo CD make of an object.
type health struct {
	flux              kstatus.Status
	argo, argoMessage string
}

func assess(t *testing.T, object *unstructured.Unstructured) health {
	t.Helper()
	g := NewWithT(t)
	result, err := kstatus.Compute(object)
	g.Expect(err).NotTo(HaveOccurred())

	scripts := only[corev1.ConfigMap](t, decode(t, read(t, repository+"examples/gitops/argocd/argocd-cm.yaml"))).Data
	key := "resource.customizations.health." + object.GroupVersionKind().Group + "_" + object.GetKind()
	g.Expect(scripts).To(HaveKey(key))
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	state.SetGlobal("obj", toLua(state, object.Object))
	g.Expect(state.DoString(scripts[key])).To(Succeed())
	verdict := state.CheckTable(-1)
	return health{result.Status, verdict.RawGetString("status").String(), verdict.RawGetString("message").String()}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch typed := value.(type) {
	case map[string]any:
		for key, member := range typed {
			table.RawSetString(key, toLua(state, member))
		}
	case []any:
		for _, entry := range typed {
			table.Append(toLua(state, entry))
		}
	case string:
		return lua.LString(typed)
	case bool:
		return lua.LBool(typed)
	case int64:
		return lua.LNumber(typed)
	default:
		return lua.LNil
	}
	return table
}

// conditions gives the named types one status and reason. The reason doubles as the message.
func conditions(status metav1.ConditionStatus, reason string, types ...string) (all []metav1.Condition) {
	for _, conditionType := range types {
		all = append(all, metav1.Condition{Type: conditionType, Status: status, Reason: reason, Message: reason})
	}
	return all
}

// objectState describes an object at generation 2.
type objectState struct {
	observed            int64
	conditions          []metav1.Condition
	suspended, deleting bool
}

func (s objectState) as(t *testing.T, kind string) *unstructured.Unstructured {
	status, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&v1alpha1.Progress{ObservedGeneration: s.observed, Conditions: s.conditions})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	object := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"suspend": s.suspended}, "status": status}}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	object.SetGeneration(2)
	if s.deleting {
		object.SetDeletionTimestamp(new(metav1.Now()))
	}
	return object
}

func TestHealthOfEveryKindInEveryState(t *testing.T) {
	const (
		yes, no                     = metav1.ConditionTrue, metav1.ConditionFalse
		current, inProgress, failed = kstatus.CurrentStatus, kstatus.InProgressStatus, kstatus.FailedStatus
		unseen                      = "Waiting for the operator to see this generation"
	)
	ready := conditions(yes, v1alpha1.ReasonReconciled, v1alpha1.ReadyCondition)
	unsynced := func(reason string) []metav1.Condition { return conditions(no, reason, v1alpha1.SyncedCondition) }
	notReady := func(because, reason string) []metav1.Condition {
		return slices.Concat(conditions(no, reason, v1alpha1.ReadyCondition), conditions(yes, reason, because))
	}
	waiting := notReady(v1alpha1.ReconcilingCondition, v1alpha1.ReasonGroupNotFound)
	stalled := notReady(v1alpha1.StalledCondition, v1alpha1.ReasonInvalidSpec)
	states := map[string]struct {
		objectState
		want health
	}{
		"new":           {objectState{observed: -1}, health{inProgress, "Progressing", unseen}},
		"edited":        {objectState{observed: 1, conditions: ready}, health{inProgress, "Progressing", unseen}},
		"mended":        {objectState{observed: 1, conditions: stalled}, health{inProgress, "Progressing", unseen}},
		"waiting":       {objectState{observed: 2, conditions: waiting}, health{inProgress, "Progressing", "GroupNotFound"}},
		"stalled":       {objectState{observed: 2, conditions: stalled}, health{failed, "Degraded", "InvalidSpec"}},
		"ready":         {objectState{observed: 2, conditions: ready}, health{current, "Healthy", "Reconciled"}},
		"being deleted": {objectState{observed: 2, conditions: ready, deleting: true}, health{kstatus.TerminatingStatus, "Progressing", "Reconciled"}},
		"ready, with a warning": {
			objectState{observed: 2, conditions: slices.Concat(ready, conditions(yes, v1alpha1.ReasonDegraded, v1alpha1.WarningCondition),
				conditions(no, v1alpha1.ReasonNoPolicy, v1alpha1.ReachableCondition))},
			health{current, "Healthy", "Reconciled"},
		},
		"ready while NetBird is down": {
			objectState{observed: 2, conditions: slices.Concat(ready, unsynced(v1alpha1.ReasonNetBirdUnavailable))},
			health{current, "Healthy", "NetBirdUnavailable"},
		},
		"suspended when ready": {
			objectState{observed: 2, suspended: true, conditions: slices.Concat(ready, unsynced(v1alpha1.ReasonSuspended))},
			health{current, "Suspended", "Suspended"},
		},
		"suspended from the start": {
			objectState{observed: 2, suspended: true, conditions: conditions(no, v1alpha1.ReasonSuspended, v1alpha1.ReadyCondition, v1alpha1.SyncedCondition)},
			health{inProgress, "Suspended", "Suspended"},
		},
		"an expired policy": {
			objectState{observed: 2, conditions: conditions(yes, v1alpha1.ReasonExpired, v1alpha1.ReadyCondition)},
			health{current, "Healthy", "Expired"},
		},
		"an ended key": {
			objectState{observed: 2, conditions: notReady(v1alpha1.StalledCondition, v1alpha1.ReasonKeyUsedUp)},
			health{failed, "Degraded", "KeyUsedUp"},
		},
	}
	for _, object := range render(t, "--set=cluster.name=prod").ofKind("CustomResourceDefinition") {
		crd := only[apiextensionsv1.CustomResourceDefinition](t, manifest{object})
		t.Run(crd.Spec.Names.Kind, func(t *testing.T) {
			g := NewWithT(t)
			// Without this default, Flux would take an object that the operator has not seen for healthy.
			g.Expect(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["status"].Default).To(HaveField("Raw", MatchJSON(`{"observedGeneration":-1}`)))
			for name, state := range states {
				g.Expect(assess(t, state.as(t, crd.Spec.Names.Kind))).To(Equal(state.want), name)
			}
		})
	}
}

func TestHealthOfAnApplicationIsPassedOn(t *testing.T) {
	for status, want := range map[string]string{"": "Progressing", "status: {health: {status: Degraded}}": "Degraded"} {
		application := decode(t, "apiVersion: argoproj.io/v1alpha1\nkind: Application\n"+status)[0]
		NewWithT(t).Expect(assess(t, application).argo).To(Equal(want))
	}
}
