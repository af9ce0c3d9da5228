package diff

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// limit has what an annotation lets a namespace do, and what holds without it.
type limit struct{ annotation, may, without string }

var limits = []limit{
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
			limit.compare(before, after, restricted, add)
		}
		c.admissions(was, now, add)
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

func (l limit) compare(before, after map[string]string, restricted bool, add func(audit.Effect, string, ...any)) {
	old, had := before[l.annotation]
	next, has := after[l.annotation]
	gained, lost := difference(tenancy.SplitList(old), tenancy.SplitList(next))
	only := "may now " + l.may + " these, and no others: %s"
	switch {
	case had && !has && !restricted:
		add(audit.Widens, l.without)
	case slices.Contains(lost, "*"), has && !had && !restricted && (l.annotation == v1alpha1.AllowedSourceGroupsAnnotation || len(gained) == 0):
		// Only source groups are all allowed without their annotation.
		add(audit.Restricts, only, audit.Names(tenancy.SplitList(next)))
	case has && !had && !restricted:
		add(audit.Widens, only, audit.Names(gained))
	default:
		if len(gained) > 0 {
			add(audit.Widens, "may now "+l.may+" %s", audit.Names(gained))
		}
		if len(lost) > 0 && !slices.Contains(gained, "*") {
			add(audit.Restricts, "loses the entries %s from what it may "+l.may, audit.Names(lost))
		}
	}
}

// admissions are the routers that a change of labels lets a namespace use, or no longer.
func (c comparison) admissions(was, now *corev1.Namespace, add func(audit.Effect, string, ...any)) {
	for _, router := range allOf[*v1alpha1.NetworkRouter](c.after) {
		selector, err := metav1.LabelSelectorAsSelector(router.Spec.AllowedNamespaces)
		if err != nil || was == nil || now == nil {
			continue
		}
		if could, can := selector.Matches(labels.Set(was.Labels)), selector.Matches(labels.Set(now.Labels)); can && !could {
			add(audit.Widens, "may now use %s", simulate.KeyOf(router))
		} else if could && !can {
			add(audit.Restricts, "may no longer use %s", simulate.KeyOf(router))
		}
	}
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
