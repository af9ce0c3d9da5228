package scope

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// WarnNamespace puts an Event about a served Namespace inside it. The usual place for one is default,
// where its tenants would not see it and the operator may have no rights.
func (o *Operator) WarnNamespace(namespace *corev1.Namespace, reason, message string) {
	if o.Settings.Watches(namespace.Name) && !plan.IsDeleting(namespace) {
		subject := &corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Namespace: namespace.Name, Name: namespace.Name, UID: namespace.UID}
		o.Recorder.Event(subject, corev1.EventTypeWarning, reason, message)
	}
}
