package oracle

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Differences lists what the account lacks and what it has too much of, duplicates included. Objects
// whose ids are foreign may be referred to, and are otherwise passed over.
func (e *Expectation) Differences(account netbirdserver.Account, foreign map[string]bool) (differences []string) {
	r := newReading(e.specs, account, foreign)
	r.addAll(account)
	for _, fact := range e.facts.without(r.facts) {
		differences = append(differences, "missing "+fact)
	}
	tolerated := map[string]bool{}
	for owner, waiting := range e.Waiting {
		tolerated[describe(inert{owner})] = waiting
	}
	for _, fact := range r.facts.without(e.facts) {
		if !tolerated[fact] {
			differences = append(differences, "unexpected "+fact)
		}
	}
	return differences
}

// reading turns an account into facts.
type reading struct {
	marker  *regexp.Regexp
	foreign map[string]bool
	// names holds, by id, what facts call each object.
	names    map[string]string
	disabled map[string]bool
	facts    facts
}

func newReading(specs Specs, account netbirdserver.Account, foreign map[string]bool) *reading {
	r := &reading{
		marker:  regexp.MustCompile(`^(.*?) ?\[netbird-operator/v1 ` + specs.Cluster + `/(\w+)/` + specs.Namespace + `/([^/]+)/[^\]]*\]$`),
		foreign: foreign, names: map[string]string{}, disabled: map[string]bool{},
	}
	for _, g := range account.Groups {
		r.names[g.ID] = g.Name
		if title, _ := r.split(g.Name); title != g.Name {
			r.names[g.ID] = title + " (generated)"
		}
	}
	for _, n := range account.Networks {
		r.names[n.ID] = string(r.owner(n.Description))
	}
	for _, res := range account.Resources {
		r.names[res.ID], r.disabled[res.ID] = string(r.owner(res.Description)), !res.Enabled
	}
	for _, check := range account.PostureChecks {
		r.names[check.ID] = check.Name
	}
	return r
}

func (r *reading) split(text string) (title string, owner Owner) {
	parts := r.marker.FindStringSubmatch(text)
	if parts == nil {
		return text, "nobody"
	}
	return parts[1], OwnerOf(parts[2], parts[3])
}

func (r *reading) owner(text string) Owner {
	_, owner := r.split(text)
	return owner
}

func (r *reading) name(id string) string { return cmp.Or(r.names[id], netbirdserver.Dangling) }

func (r *reading) namesOf(ids []string) (names []string) {
	for _, id := range ids {
		names = append(names, r.name(id))
	}
	slices.Sort(names)
	return names
}

func (r *reading) add(id string, fact any) {
	if !r.foreign[id] {
		r.facts.add(fact)
	}
}

func (r *reading) addAll(account netbirdserver.Account) {
	for _, g := range account.Groups {
		r.add(g.ID, group{r.name(g.ID)})
	}
	for _, k := range account.SetupKeys {
		title, owner := r.split(k.Name)
		r.add(k.ID, key{owner, title, r.namesOf(k.AutoGroups), k.UsageLimit, k.Valid, k.Ephemeral, !k.Expires.IsZero(), k.AllowExtraDNSLabels})
	}
	for _, n := range account.Networks {
		r.add(n.ID, network{r.owner(n.Description), n.Name})
	}
	for _, entry := range account.Routers {
		r.add(entry.ID, routerEntry{Owner(r.name(entry.NetworkID)), r.namesOf(entry.PeerGroups), entry.Metric, entry.Masquerade, entry.Enabled})
	}
	for _, p := range account.Peers {
		r.add(p.ID, peer{r.namesOf(p.Groups), p.Connected})
	}
	for _, res := range account.Resources {
		if owner := r.owner(res.Description); res.Enabled {
			r.add(res.ID, resource{owner, Owner(r.name(res.NetworkID)), res.Name, res.Address, r.namesOf(res.Groups)})
		} else {
			r.add(res.ID, inert{owner})
		}
	}
	for _, z := range account.Zones {
		r.add(z.ID, zone{r.owner(z.Name), z.Domain, r.namesOf(z.DistributionGroups), z.EnableSearchDomain, z.Enabled})
		for _, rec := range z.Records {
			r.add(rec.ID, record{z.Domain, rec.Name, rec.Type, rec.Content, rec.TTL})
		}
	}
	for _, policy := range account.Policies {
		r.addPolicy(policy)
	}
}

// addPolicy reads the first rule, since NetBird keeps no other.
func (r *reading) addPolicy(policy netbirdserver.Policy) {
	owner, rule := r.owner(policy.Description), policy.Rules[0]
	destinations := rule.Destinations
	if rule.DestinationResource != nil && !r.disabled[rule.DestinationResource.ID] {
		destinations = append(destinations, rule.DestinationResource.ID)
	}
	if !policy.Enabled || !rule.Enabled || rule.Action != "accept" || len(rule.Sources) == 0 || len(destinations) == 0 {
		r.add(policy.ID, inert{owner})
		return
	}
	for _, to := range r.namesOf(destinations) {
		for _, from := range r.namesOf(rule.Sources) {
			for _, ports := range portRanges(rule) {
				r.add(policy.ID, grant{owner, from, to, rule.Protocol, ports.Start, ports.End, r.namesOf(policy.SourcePostureChecks), rule.Bidirectional})
			}
		}
	}
}

// portRanges gives one empty range for a rule without ports.
func portRanges(rule netbirdserver.Rule) []netbirdserver.PortRange {
	ranges := rule.PortRanges
	for _, text := range rule.Ports {
		port, _ := strconv.Atoi(text) // NetBird accepts only numbers
		ranges = append(ranges, netbirdserver.PortRange{Start: port, End: port})
	}
	if len(ranges) == 0 {
		return make([]netbirdserver.PortRange, 1)
	}
	return ranges
}
