package table

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// maxRemembered bounds the resolved addresses of all domains together, and likewise their former ones.
const maxRemembered = 16384

// Domains is what an agent remembers of its resources' domains. NetBird's client opens every address that one has resolved to, and forgets none.
type Domains map[string]Addresses

// Addresses has the oldest first in each list.
type Addresses struct {
	// Resolved are those that the client has given out.
	Resolved []netip.Addr `json:"resolved,omitempty"`
	// Members are those that the last table gave a Service, and Former those that only earlier ones did.
	Members []netip.Addr `json:"members,omitempty"`
	Former  []netip.Addr `json:"former,omitempty"`
}

// After returns what is remembered once a table has come. The client forgets a domain with its resource.
func (d Domains) After(t *Table) Domains {
	next := Domains{}
	for _, resource := range t.Resources {
		known := d[resource.Domain]
		if resource.Tracked {
			known.Former = without(slices.Concat(known.Former, known.Members), resource.Members)
			known.Members, known.Resolved = resource.Members, without(known.Resolved, known.Former)
		}
		if resource.Domain != "" {
			next[resource.Domain] = known
		}
	}
	next.trim(func(known *Addresses) *[]netip.Addr { return &known.Former })
	return next
}

// Learn notes an answer of the client for each domain that has the name, and says whether anything was new.
// A former address stays one, since DNS can be behind.
func (d Domains) Learn(name string, addresses []netip.Addr) (changed bool) {
	for _, domain := range domainsWith(name) {
		if known, routed := d[domain]; routed {
			fresh := without(without(without(addresses, known.Resolved), known.Members), known.Former)
			known.Resolved = append(slices.Clip(known.Resolved), fresh...)
			d[domain], changed = known, changed || len(fresh) > 0
		}
	}
	if changed {
		d.trim(func(known *Addresses) *[]netip.Addr { return &known.Resolved })
	}
	return changed
}

// domainsWith returns a name, and each wildcard that the client takes to match it.
func domainsWith(name string) []string {
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	domains := []string{name}
	for rest := name; rest != ""; _, rest, _ = strings.Cut(rest, ".") {
		domains = append(domains, "*."+rest)
	}
	return domains
}

// trim takes from the longest list, so that one wildcard cannot push out the addresses of the other domains.
func (d Domains) trim(list func(*Addresses) *[]netip.Addr) {
	for {
		var total, most int
		var longest string
		for _, domain := range slices.Sorted(maps.Keys(d)) {
			size := len(*list(new(d[domain])))
			if total += size; size > most {
				most, longest = size, domain
			}
		}
		if total <= maxRemembered {
			return
		}
		known := d[longest]
		*list(&known) = (*list(&known))[min(total-maxRemembered, (most+1)/2):]
		d[longest] = known
	}
}

func without(addresses, others []netip.Addr) (rest []netip.Addr) {
	if len(addresses) == 0 {
		return nil
	}
	unwanted := make(map[netip.Addr]bool, len(others))
	for _, address := range others {
		unwanted[address] = true
	}
	for _, address := range addresses {
		if !unwanted[address] {
			rest = append(rest, address)
		}
	}
	return rest
}
