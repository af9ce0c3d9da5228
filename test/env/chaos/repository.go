package chaos

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// slot is the place of one object in the repository.
type slot struct{ kind, name string }

func (s slot) String() string { return s.kind + "/" + s.name }

// slots are few, so that steps meet each other's objects.
var slots = []slot{
	{"Group", "g0"}, {"Group", "g1"}, {"Group", "g2"},
	{"SetupKey", "ci"}, {"SetupKey", "k1"},
	{"DNSZone", "zone"},
	{"NetworkRouter", "prod"}, {"NetworkRouter", "r1"},
	{"Service", "web"}, {"Service", "s1"},
	{"NetworkResource", "web"}, {"NetworkResource", "s1"}, {"NetworkResource", "a2"},
	{"AccessPolicy", "oncall"}, {"AccessPolicy", "p1"},
}

var zoneSlot = slot{"DNSZone", "zone"}

const zoneDomain = "prod." + testenv.ForeignDomain

// entry is one object's spec, in YAML.
type entry struct {
	spec string
	// needs are the objects without which the outcome would depend on the order of earlier steps.
	needs []slot
}

// repository is what Git holds. It depends on the seed alone.
type repository struct {
	random  *rand.Rand
	entries map[slot]entry
}

func (r *repository) present() []slot {
	return slices.SortedFunc(maps.Keys(r.entries), func(a, b slot) int { return slices.Index(slots, a) - slices.Index(slots, b) })
}

func (r *repository) manifest(s slot) string {
	version := "netbird.io/v1alpha1"
	if s.kind == "Service" {
		version = "v1"
	}
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}\n", version, s.kind, s.name, r.entries[s].spec)
}

// supplyNeeds writes every object that another needs.
func (r *repository) supplyNeeds() {
	for _, s := range r.present() {
		r.supply(r.entries[s].needs)
	}
}

func (r *repository) supply(needs []slot) {
	for _, needed := range needs {
		if _, found := r.entries[needed]; !found {
			r.rewrite(needed)
			r.supply(r.entries[needed].needs)
		}
	}
}

// users lists the objects that need the given one.
func (r *repository) users(needed slot) []slot {
	return slices.DeleteFunc(r.present(), func(s slot) bool { return !slices.Contains(r.entries[s].needs, needed) })
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// some picks between least and most different choices, in any order.
func some[T any](random *rand.Rand, least, most int, choices ...T) []T {
	choices = slices.Clone(choices)
	random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:least+random.IntN(most-least+1)]
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
