package diff

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// serviceChanges are those that send an exposed Service's visitors somewhere else, and change nothing in NetBird.
func (c comparison) serviceChanges() (changes []audit.Change) {
	audiences := map[simulate.Key][]string{}
	for _, entry := range c.after.access.Entries {
		for _, origin := range entry.Origins() {
			if origin.Kind == "Service" && !entry.Drops {
				audiences[origin] = append(audiences[origin], entry.Source)
			}
		}
	}
	pairs(c, func(key simulate.Key, was, now *corev1.Service) {
		if was == nil || now == nil || !c.after.bearing[key] {
			return
		}
		audience := audit.Phrasef("")
		if len(audiences[key]) > 0 {
			audience = audit.Phrasef(", for %s", audit.Names(plan.Sorted(audiences[key])))
		}
		for _, redirect := range redirects(was, now) {
			changes = append(changes, audit.Setting(audit.Redirects, key, audit.Phrasef("%s %s%s", key.NamespacedName, redirect, audience)))
		}
	})
	return changes
}

func redirects(was, now *corev1.Service) (phrases []audit.Phrase) {
	if was.Spec.ExternalName != now.Spec.ExternalName || now.Spec.ExternalName == "" && !maps.Equal(was.Spec.Selector, now.Spec.Selector) {
		phrases = append(phrases, audit.Phrasef("now leads to %s instead of %s", backendsOf(now), backendsOf(was)))
	}
	for _, port := range now.Spec.Ports {
		i := slices.IndexFunc(was.Spec.Ports, func(old corev1.ServicePort) bool { return old.Port == port.Port && old.Protocol == port.Protocol })
		if i >= 0 && was.Spec.Ports[i].TargetPort != port.TargetPort && now.Spec.ExternalName == "" {
			phrases = append(phrases, audit.Phrasef("now sends %s/%s to the pods' port %s instead of %s",
				port.Port, cmp.Or(port.Protocol, corev1.ProtocolTCP), &port.TargetPort, &was.Spec.Ports[i].TargetPort))
		}
	}
	return phrases
}

func backendsOf(service *corev1.Service) audit.Phrase {
	switch {
	case service.Spec.ExternalName != "":
		return audit.Phrasef("%s", service.Spec.ExternalName)
	case len(service.Spec.Selector) == 0:
		return audit.Phrasef("whatever its EndpointSlices name")
	default:
		return audit.Phrasef("the pods with %s", labels.Set(service.Spec.Selector))
	}
}
