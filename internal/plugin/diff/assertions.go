package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type AssertionEffect string

const (
	Breaks  AssertionEffect = "breaks"
	Weakens AssertionEffect = "weakens"
	Removes AssertionEffect = "removes"
)

type AssertionChange struct {
	Effect  AssertionEffect `json:"effect"`
	Object  string          `json:"object"`
	Message string          `json:"message"`
}

// assertionChanges does not count one that has moved to another object of its namespace.
func (c comparison) assertionChanges(fresh []preview.Finding) []AssertionChange {
	changes := []AssertionChange{}
	for _, found := range fresh {
		if found.Reason == v1alpha1.ReasonAssertionBroken {
			changes = append(changes, AssertionChange{Breaks, plan.Describe(found.Object), found.WithoutFix()})
		}
	}
	remaining := map[string][]v1alpha1.Expectation{}
	for _, assertion := range allOf[*v1alpha1.AccessAssertion](c.after) {
		remaining[assertion.Namespace] = append(remaining[assertion.Namespace], assertion.Spec.Expect...)
	}
	pairs(c, func(key simulate.Key, was, now *v1alpha1.AccessAssertion) {
		effect := Weakens
		if now == nil {
			effect = Removes
		}
		for _, expected := range cmp.Or(was, &v1alpha1.AccessAssertion{}).Spec.Expect {
			for _, dropped := range droppedClaims(expected, remaining[key.Namespace]) {
				changes = append(changes, AssertionChange{effect, key.String(), "it no longer says that " + dropped})
			}
		}
	})
	return changes
}

// droppedClaims words each part of an expectation that none of the others implies.
func droppedClaims(old v1alpha1.Expectation, others []v1alpha1.Expectation) (dropped []string) {
	others = slices.DeleteFunc(slices.Clone(others), func(other v1alpha1.Expectation) bool { return !equality.Semantic.DeepEqual(other.To, old.To) })
	target := describeDestination(old.To)
	if len(old.Ports) > 0 {
		target += " on " + access.Ports(old.Ports).String()
	}
	// implied collects the ports of the others that make the same claim. To forbid, none means all, and to reach, any.
	implied := func(forbids bool, makesClaim func(v1alpha1.Expectation) bool) bool {
		var ports access.Ports
		for _, other := range others {
			if !makesClaim(other) {
				continue
			}
			if forbids && len(other.Ports) == 0 || !forbids && len(old.Ports) == 0 {
				return true
			}
			ports = append(ports, other.Ports...)
		}
		return len(old.Ports) > 0 && len(access.Ports(old.Ports).Without(ports)) == 0
	}
	for _, source := range old.ReachableFrom {
		if !implied(false, func(other v1alpha1.Expectation) bool {
			return requires(other.ReachableFrom, source) || lists(other.ReachableFrom, everyone)
		}) {
			dropped = append(dropped, fmt.Sprintf("%s reaches %s", describeSource(source), target))
		}
	}
	if len(old.OnlyFrom) > 0 && !implied(true, func(other v1alpha1.Expectation) bool {
		return len(other.OnlyFrom) > 0 && !slices.ContainsFunc(other.OnlyFrom, func(source v1alpha1.Source) bool { return !lists(old.OnlyFrom, source) })
	}) && !lists(old.OnlyFrom, everyone) {
		only := plan.Each(old.OnlyFrom, describeSource)
		dropped = append(dropped, fmt.Sprintf("only %s may reach %s", strings.Join(only, ", "), target))
	}
	for _, source := range old.NotFrom {
		if !implied(true, func(other v1alpha1.Expectation) bool { return requires(other.NotFrom, source) }) {
			dropped = append(dropped, fmt.Sprintf("%s never reaches %s", describeSource(source), target))
		}
	}
	return dropped
}

var everyone = v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: netbird.AllGroup}}

func lists(sources []v1alpha1.Source, wanted v1alpha1.Source) bool {
	return slices.ContainsFunc(sources, func(source v1alpha1.Source) bool {
		return equality.Semantic.DeepEqual(source.GroupReference, wanted.GroupReference) && account.CleanEmail(source.Person) == account.CleanEmail(wanted.Person)
	})
}

// requires is false for a group that has become optional.
func requires(sources []v1alpha1.Source, wanted v1alpha1.Source) bool {
	return lists(slices.DeleteFunc(slices.Clone(sources), func(source v1alpha1.Source) bool { return source.Optional && !wanted.Optional }), wanted)
}

func describeSource(source v1alpha1.Source) string {
	if source.Person != "" {
		return strconv.Quote(person.Title(source.Person))
	}
	return describeGroup(source.GroupReference)
}

func describeGroup(ref v1alpha1.GroupReference) string {
	return strconv.Quote(groupName(ref))
}

func groupName(ref v1alpha1.GroupReference) string {
	return access.Group{Name: ref.Name, ID: ref.ID, LocalRef: cmp.Or(ref.LocalRef, &v1alpha1.LocalReference{}).Name}.String()
}

func describeDestination(to v1alpha1.Destination) string {
	if to.Group != nil {
		return "group " + describeGroup(*to.Group)
	}
	return v1alpha1.NetworkResourceKind + " " + to.ResourceRef.Name
}
