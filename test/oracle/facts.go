package oracle

import (
	"fmt"
	"slices"
)

// Owner is a Kubernetes object, as <kind>/<name>.
type Owner string

// OwnerOf returns the Owner that stands for an object.
func OwnerOf(kind, name string) Owner { return Owner(kind + "/" + name) }

// Each of these types is one kind of fact. Both sides fill in the same ones, with names in place of ids.
type (
	group struct{ name string }
	key   struct {
		owner                               Owner
		name                                string
		groups                              []string
		usageLimit                          int
		valid, ephemeral, expires, dnsLabel bool
	}
	network struct {
		owner Owner
		name  string
	}
	routerEntry struct {
		network             Owner
		groups              []string
		metric              int
		masquerade, enabled bool
	}
	peer struct {
		groups    []string
		connected bool
	}
	resource struct {
		owner, network Owner
		name, address  string
		groups         []string
	}
	zone struct {
		owner                 Owner
		domain                string
		groups                []string
		searchDomain, enabled bool
	}
	record struct {
		zone, name, kind, content string
		ttl                       int
	}
	// grant does not depend on how the operator spreads a rule over policies.
	grant struct {
		owner              Owner
		from, to, protocol string
		firstPort, endPort int
		checks             []string
		bidirectional      bool
	}
	// inert is a disabled resource, or a policy that lets nobody in.
	inert struct{ owner Owner }
)

type facts []string

func (f *facts) add(fact any) { *f = append(*f, describe(fact)) }

func describe(fact any) string { return fmt.Sprintf("%T%+v", fact, fact)[len("oracle."):] }

func generatedGroup(router string) string { return "networkrouter-" + router + " (generated)" }

func sortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// without takes away one occurrence for each of others, so a duplicate is left over.
func (f facts) without(others facts) (rest facts) {
	spare := map[string]int{}
	for _, fact := range others {
		spare[fact]++
	}
	for _, fact := range f {
		if spare[fact]--; spare[fact] < 0 {
			rest = append(rest, fact)
		}
	}
	slices.Sort(rest)
	return rest
}
