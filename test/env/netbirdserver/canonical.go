package netbirdserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Dangling stands, in a canonical account, for a reference to something that does not exist.
const Dangling = "<dangling>"

// Canonical returns a copy that is equal for two runs that reached the same state. Each ID is
// empty and each reference is the name of its target; lists are sorted; and what the server makes
// up (times, keys, peers' addresses and labels) or merely counts (a key's uses) is cleared.
func (a Account) Canonical() Account {
	names := a.namesByID()
	return Account{
		Groups:        canonicalList(a.Groups, names.group),
		SetupKeys:     canonicalList(a.SetupKeys, names.setupKey),
		Networks:      canonicalList(a.Networks, names.network),
		Routers:       canonicalList(a.Routers, names.router),
		Resources:     canonicalList(a.Resources, names.resource),
		Zones:         canonicalList(a.Zones, names.zone),
		Policies:      canonicalList(a.Policies, names.policy),
		PostureChecks: canonicalList(a.PostureChecks, canonicalPostureCheck),
		Peers:         canonicalList(a.Peers, names.peer),
	}
}

// nameIndex maps the id of any object to its name.
type nameIndex map[string]string

func (a Account) namesByID() nameIndex {
	names := nameIndex{"": ""}
	for _, group := range a.Groups {
		names[group.ID] = group.Name
	}
	for _, network := range a.Networks {
		names[network.ID] = network.Name
	}
	for _, router := range a.Routers {
		names[router.ID] = "router"
	}
	for _, resource := range a.Resources {
		names[resource.ID] = resource.Name
	}
	for _, policy := range a.Policies {
		names[policy.ID] = policy.Name
	}
	for _, check := range a.PostureChecks {
		names[check.ID] = check.Name
	}
	for _, peer := range a.Peers {
		names[peer.ID] = peer.Name
	}
	return names
}

func (n nameIndex) name(id string) string {
	if name, found := n[id]; found {
		return name
	}
	return Dangling
}

func (n nameIndex) sorted(ids IDs) IDs { return canonicalList(ids, n.name) }

func (n nameIndex) reference(ref ResourceRef) ResourceRef {
	return ResourceRef{ID: n.name(ref.ID), Type: ref.Type}
}

func (n nameIndex) group(g Group) Group {
	g.ID, g.Peers, g.Resources = "", n.sorted(g.Peers), canonicalList(g.Resources, n.reference)
	return g
}

func (n nameIndex) setupKey(k SetupKey) SetupKey {
	k.ID, k.Key, k.Expires, k.UsedTimes, k.AutoGroups = "", "", time.Time{}, 0, n.sorted(k.AutoGroups)
	return k
}

func (n nameIndex) network(w Network) Network {
	w.ID, w.Routers, w.Resources, w.Policies = "", n.sorted(w.Routers), n.sorted(w.Resources), n.sorted(w.Policies)
	return w
}

func (n nameIndex) router(r Router) Router {
	r.ID, r.NetworkID, r.Peer, r.PeerGroups = "", n.name(r.NetworkID), n.name(r.Peer), n.sorted(r.PeerGroups)
	return r
}

func (n nameIndex) resource(r Resource) Resource {
	r.ID, r.NetworkID, r.Groups = "", n.name(r.NetworkID), n.sorted(r.Groups)
	return r
}

func (n nameIndex) zone(z Zone) Zone {
	z.ID, z.DistributionGroups = "", n.sorted(z.DistributionGroups)
	z.Records = canonicalList(z.Records, func(r Record) Record {
		r.ID = ""
		return r
	})
	return z
}

func (n nameIndex) policy(p Policy) Policy {
	p.ID, p.SourcePostureChecks, p.Rules = "", n.sorted(p.SourcePostureChecks), canonicalList(p.Rules, n.rule)
	return p
}

func (n nameIndex) rule(r Rule) Rule {
	r.Sources, r.Destinations = n.sorted(r.Sources), n.sorted(r.Destinations)
	if r.DestinationResource != nil {
		r.DestinationResource = new(n.reference(*r.DestinationResource))
	}
	r.Ports = slices.Sorted(slices.Values(r.Ports))
	r.PortRanges = canonicalList(r.PortRanges, func(ports PortRange) PortRange { return ports })
	return r
}

func canonicalPostureCheck(c PostureCheck) PostureCheck {
	c.ID = ""
	return c
}

func (n nameIndex) peer(p Peer) Peer {
	p.ID, p.IP, p.DNSLabel, p.LastSeen, p.Groups = "", "", "", time.Time{}, n.sorted(p.Groups)
	p.ExtraDNSLabels = slices.Sorted(slices.Values(p.ExtraDNSLabels))
	return p
}

// canonicalList converts each item and sorts by whole content, since names need not be unique.
func canonicalList[T any](items []T, convert func(T) T) []T {
	type keyed struct {
		item T
		key  string
	}
	entries := make([]keyed, len(items))
	for i, item := range items {
		item = convert(item)
		// JSON follows pointers; the printed form breaks ties on the fields that JSON leaves out.
		encoded, _ := json.Marshal(item)
		entries[i] = keyed{item, fmt.Sprint(string(encoded), item)}
	}
	slices.SortFunc(entries, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	var sorted []T
	for _, entry := range entries {
		sorted = append(sorted, entry.item)
	}
	return sorted
}
