package sidecarprofile

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func apply(l plan.WebhookLimits, webhook *admissionv1.MutatingWebhook) {
	narrow(webhook.NamespaceSelector, l.Namespaces)
	narrow(webhook.ObjectSelector, l.Pods)
	if l.IgnoreFailures {
		webhook.FailurePolicy = new(admissionv1.Ignore)
	}
}

// narrow adds expressions only, so that a label of the same key is not replaced.
func narrow(selector, limit *metav1.LabelSelector) {
	if limit == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(limit.MatchLabels)) {
		equal := metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{limit.MatchLabels[key]}}
		selector.MatchExpressions = append(selector.MatchExpressions, equal)
	}
	selector.MatchExpressions = append(selector.MatchExpressions, limit.MatchExpressions...)
}

func checkNamespace(l plan.WebhookLimits, namespaceLabels labels.Set) error {
	if selector, err := metav1.LabelSelectorAsSelector(l.Namespaces); l.Namespaces != nil && err == nil && !selector.Matches(namespaceLabels) {
		return problem.Stalled(v1alpha1.ReasonNotPermitted, "pods get the client only in namespaces with the labels %q", selector).
			WithFix("Label the namespace, or change --webhook-namespace-selector")
	}
	return nil
}
