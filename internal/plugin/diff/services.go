package diff

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// serviceChanges are those that send an exposed Service's visitors somewhere else, and change nothing in NetBird.
func (c comparison) serviceChanges(gains []audit.Change) (changes []audit.Change) {
	entries := map[simulate.Key][]audit.Entry{}
	for _, entry := range c.after.access.Entries {
		for _, origin := range entry.Origins() {
			if origin.Kind == "Service" && !entry.Drops {
				entries[origin] = append(entries[origin], entry)
			}
		}
	}
	pairs(c, func(key simulate.Key, was, now *corev1.Service) {
		if was == nil || now == nil || !c.after.bearing[key] {
			return
		}
		add := func(redirect audit.Phrase, audience []audit.Entry) {
			if len(audience) > 0 {
				redirect = audit.Phrasef("%s, for %s", redirect, audit.Names(plan.Sorted(plan.Each(audience, func(entry audit.Entry) string { return entry.Source }))))
			}
			changes = append(changes, audit.Setting(audit.Redirects, key, audit.Phrasef("%s %s", key.NamespacedName, redirect)))
		}
		for _, redirect := range redirects(was, now) {
			add(redirect, entries[key])
		}
		for _, port := range newPorts(was, now) {
			// A rule that named the port before gains nothing in NetBird, and has led nowhere until now.
			if waiting := slices.DeleteFunc(slices.Clone(entries[key]), func(entry audit.Entry) bool {
				return !entry.Opens(port) || slices.ContainsFunc(gains, func(gain audit.Change) bool {
					return gain.Effect == audit.Gains && gain.Source == entry.Source && gain.Target == entry.Target && gain.Opens(port)
				})
			}); len(waiting) > 0 {
				add(audit.Phrasef("now answers on %s", access.Ports{port}), waiting)
			}
		}
	})
	return changes
}

func newPorts(was, now *corev1.Service) (ports access.Ports) {
	for _, port := range now.Spec.Ports {
		if !slices.ContainsFunc(was.Spec.Ports, func(old corev1.ServicePort) bool { return old.Port == port.Port && old.Protocol == port.Protocol }) {
			ports = append(ports, v1alpha1.Port{Protocol: v1alpha1.Protocol(cmp.Or(port.Protocol, corev1.ProtocolTCP)), Port: port.Port})
		}
	}
	return ports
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
