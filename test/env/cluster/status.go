package cluster

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
)

// OperatorObjects lists the objects of every kind that the operator serves, in one namespace or, given "", in all.
func (c *Cluster) OperatorObjects(ctx context.Context, namespace string) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for _, kind := range kinds.Names() {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
		if err := c.Client.List(ctx, &list, client.InNamespace(namespace)); err != nil {
			return nil, fmt.Errorf("list kind %s: %w", kind, err)
		}
		objects = append(objects, list.Items...)
	}
	return objects, nil
}

// Status is the part of a status that all of the operator's kinds share.
type Status struct {
	// Generation is the object's own, to compare with ObservedGeneration.
	Generation         int64              `json:"-"`
	ObservedGeneration int64              `json:"observedGeneration"`
	Conditions         []metav1.Condition `json:"conditions"`
}

// ReadStatus reads the shared status of a typed or unstructured object.
func ReadStatus(object client.Object) (Status, error) {
	var parsed struct {
		Status Status `json:"status"`
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(content, &parsed)
	}
	if err != nil {
		return Status{}, fmt.Errorf("read the status of %s: %w", object.GetName(), err)
	}
	parsed.Status.Generation = object.GetGeneration()
	return parsed.Status, nil
}

// Current reports whether the status describes the present spec.
func (s Status) Current() bool { return s.ObservedGeneration == s.Generation }

// Ready reports whether the present spec is Ready.
func (s Status) Ready() bool { return s.Current() && meta.IsStatusConditionTrue(s.Conditions, "Ready") }

// Condition returns the condition of that type, or the zero one.
func (s Status) Condition(conditionType string) metav1.Condition {
	if condition := meta.FindStatusCondition(s.Conditions, conditionType); condition != nil {
		return *condition
	}
	return metav1.Condition{}
}

func (s Status) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "generation %d, observed %d", s.Generation, s.ObservedGeneration)
	for _, c := range s.Conditions {
		fmt.Fprintf(&text, "\n  %s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message)
	}
	return text.String()
}
