package diff

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// limits has what each annotation lets a namespace do, and what holds without it.
var limits = []struct{ annotation, may, without string }{
	{v1alpha1.AllowedSourceGroupsAnnotation, "grant access to", "may now grant access to any group"},
	{v1alpha1.AllowedMemberGroupsAnnotation, "enrol machines in, own and open up", "has no limit any more on the groups that it creates or joins"},
	{v1alpha1.AllowedAddressesAnnotation, "route and name", "has no limit any more on what it routes through its own routers"},
}

// limitChanges are in what a namespace's people may grant without another review.
func (c comparison) limitChanges() (changes []audit.Change) {
	pairs(c, func(key simulate.Key, was, now *corev1.Namespace) {
		add := func(effect audit.Effect, format string, parts ...any) {
			changes = append(changes, audit.Setting(effect, key, audit.Phrasef("namespace %s %s", key.Name, audit.Phrasef(format, parts...))))
		}
		restricted := c.Settings.RestrictNamespaces
		before, after := tenancy.LimitsOf(cmp.Or(was, &corev1.Namespace{}), restricted).Annotations, tenancy.LimitsOf(cmp.Or(now, &corev1.Namespace{}), restricted).Annotations
		for _, limit := range limits {
			old, had := before[limit.annotation]
			next, has := after[limit.annotation]
			gained, lost := difference(tenancy.SplitList(old), tenancy.SplitList(next))
			switch {
			case had && !has && !restricted:
				add(audit.Widens, limit.without)
			case has && !had && !restricted:
				// Only source groups are all allowed without their annotation.
				effect := audit.Widens
				if limit.annotation == v1alpha1.AllowedSourceGroupsAnnotation || len(gained) == 0 {
					effect = audit.Restricts
				}
				add(effect, "may now "+limit.may+" these, and no others: %s", audit.Names(gained))
			default:
				if len(gained) > 0 {
					add(audit.Widens, "may now "+limit.may+" %s", audit.Names(gained))
				}
				if len(lost) > 0 {
					add(audit.Restricts, "loses the entries %s from what it may "+limit.may, audit.Names(lost))
				}
			}
		}
		if could, can := allowsAdoption(before), allowsAdoption(after); can && !could {
			add(audit.Widens, "may now adopt networks, resources and policies that were made in the dashboard")
		} else if could && !can {
			add(audit.Restricts, "may no longer adopt what was made in the dashboard")
		}
	})
	pairs(c, func(key simulate.Key, was, now *v1alpha1.NetworkRouter) {
		if was == nil || now == nil {
			return
		}
		if effect, changed := selectorEffect(was.Spec.AllowedNamespaces, now.Spec.AllowedNamespaces); changed {
			changes = append(changes, audit.Setting(effect, key, audit.Phrasef("%s now serves %s instead of %s", key,
				selected("namespace", now.Spec.AllowedNamespaces), selected("namespace", was.Spec.AllowedNamespaces))))
		}
	})
	return changes
}

func allowsAdoption(annotations map[string]string) bool {
	return strings.EqualFold(strings.TrimSpace(annotations[v1alpha1.AllowAdoptionAnnotation]), "true")
}

func difference(before, after []string) (added, removed []string) {
	without := func(these, others []string) []string {
		return slices.DeleteFunc(plan.Sorted(these), func(each string) bool { return slices.Contains(others, each) })
	}
	return without(after, before), without(before, after)
}

// selectorEffect is Restricts only if the new selector has every requirement of the old.
func selectorEffect(was, now *metav1.LabelSelector) (_ audit.Effect, changed bool) {
	added, removed := difference(requirementsOf(was), requirementsOf(now))
	if len(removed) == 0 {
		return audit.Restricts, len(added) > 0
	}
	return audit.Widens, true
}

func requirementsOf(selector *metav1.LabelSelector) (texts []string) {
	if selector == nil {
		return nil
	}
	for name, value := range selector.MatchLabels {
		texts = append(texts, name+" In "+value)
	}
	for _, requirement := range selector.MatchExpressions {
		texts = append(texts, requirement.Key+" "+string(requirement.Operator)+" "+strings.Join(plan.Sorted(requirement.Values), ","))
	}
	return texts
}

func selected(noun string, selector *metav1.LabelSelector) audit.Phrase {
	if text := audit.Selector(selector); text != "" {
		return audit.Phrasef("the "+noun+"s with %s", text)
	}
	return audit.Phrasef("every " + noun)
}
