package networkresource

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
)

// Hostnames and members can be too many for a marker to list, so their records are tagged with a TTL that the marker names.

// taggedRecords returns those that our markers claim.
func (r *resourcePlanner) taggedRecords() (records []account.Record) {
	for _, own := range r.own {
		for _, content := range taggedAddresses(own) {
			records = append(records, r.p.View.Records().Find(account.Tagged(own.Marker.TagTTL, content))...)
		}
	}
	return records
}

func taggedAddresses(own account.Resource) []string {
	if own.Marker.TagTTL == 0 {
		return nil
	}
	return append([]string{address.Canonical(own.Address)}, own.Marker.FormerAddresses...)
}

// ownTag is zero while there is none.
func (r *resourcePlanner) ownTag() int64 {
	for _, own := range r.own {
		if own.Marker.TagTTL != 0 {
			return own.Marker.TagTTL
		}
	}
	return 0
}

// chooseTag keeps our TTL unless someone else's record or resource has it at a new address. It returns zero if all are taken.
func (r *resourcePlanner) chooseTag(addresses []address.Address, records *dnsrecord.Own) int64 {
	const choices = account.LastTagTTL - account.FirstTagTTL + 1
	// Starting apart keeps two clusters that choose at once from choosing alike.
	first := cmp.Or(r.ownTag(), account.FirstTagTTL+int64(crc32.ChecksumIEEE([]byte(r.p.Owner.String())))%choices)
	for i := range int64(choices) {
		ttl := account.FirstTagTTL + (first-account.FirstTagTTL+i)%choices
		if !slices.ContainsFunc(addresses, func(routed address.Address) bool { return r.isTagTaken(ttl, routed, records) }) {
			return ttl
		}
	}
	return 0
}

func (r *resourcePlanner) isTagTaken(ttl int64, routed address.Address, records *dnsrecord.Own) bool {
	if slices.ContainsFunc(r.own, func(own account.Resource) bool { return own.Marker.TagTTL == ttl && own.Address == routed.Stored() }) {
		return false
	}
	r.p.Result.Claims = append(r.p.Result.Claims, fmt.Sprint("tag ", ttl, " ", routed))
	return slices.ContainsFunc(r.p.View.Records().Find(account.Tagged(ttl, routed.String())), func(record account.Record) bool { return !records.Holds(record) }) ||
		slices.ContainsFunc(r.p.View.ResourcesAt(routed), func(other account.Resource) bool {
			return other.Marker.TagTTL == ttl && other.Marker.Owner != r.p.Owner
		})
}

// formerAddresses are those that a resource's tagged records still point to, once it has another.
func (r *resourcePlanner) formerAddresses(existing account.Resource, next string) []string {
	return plan.Sorted(slices.DeleteFunc(taggedAddresses(existing), func(content string) bool {
		return content == next || len(r.p.View.Records().Find(account.Tagged(existing.Marker.TagTTL, content))) == 0
	}))
}

// tagged gives the sets' records the TTL.
func tagged(sets []dnsrecord.Set, ttl int64) []dnsrecord.Set {
	for _, set := range sets {
		for i := range set.Records {
			set.Records[i].TTL = ttl
		}
	}
	return sets
}

// settleTagged returns the sets that are ours to write, and the conflict at each other name. They are judged by the last poll, since a
// listing for each new hostname would cost more than its write. If that was too early, the older record keeps the name.
func (r *resourcePlanner) settleTagged(records *dnsrecord.Own, wanted []dnsrecord.Set) (ours []dnsrecord.Set, conflicts map[string]error) {
	conflicts = map[string]error{}
	for _, set := range wanted {
		existing := records.At(set.Name)
		settled, conflict := records.Settle(set)
		switch other := r.otherClaimant(set.Name.Claim()); {
		case conflict != nil, len(settled.Records) == 0:
		case other.ID != "":
			conflict = dnsrecord.NameConflict(set.Name, other.Marker.Owner.String())
		case len(existing) > 0 && !records.Holds(existing[0]) && !slices.ContainsFunc(wanted, func(other dnsrecord.Set) bool { return other.Has(existing[0]) }):
			conflict = dnsrecord.NameConflict(set.Name, "someone else's "+existing[0].Type+" record for "+existing[0].Content)
		case len(existing) == 0:
			r.p.Result.Claims = append(r.p.Result.Claims, set.Name.Claim())
		}
		if conflict != nil {
			conflicts[set.Name.String()] = conflict
		} else {
			ours = append(ours, settled)
		}
	}
	return slices.DeleteFunc(ours, func(set dnsrecord.Set) bool { return conflicts[set.Name.String()] != nil }), conflicts
}

// stillClaimed returns the sets whose records were an alias's, and have no tag yet. Their names stay in the marker until they do.
func (r *resourcePlanner) stillClaimed(records *dnsrecord.Own, sets []dnsrecord.Set, ttl int64) (claimed []dnsrecord.Set) {
	for _, set := range sets {
		if r.ownClaimant(set.Name).ID != "" && slices.ContainsFunc(records.At(set.Name), func(record account.Record) bool { return record.TTL != ttl }) {
			claimed = append(claimed, set)
		}
	}
	return claimed
}

// fewWrites is how many may be left for status to follow each. It is large, and NetBird alone tells what is ours.
const fewWrites = 8

// withoutNewTagged is for status while many records are still to be made.
func withoutNewTagged(records *dnsrecord.Own, last []v1alpha1.RecordStatus, sets []dnsrecord.Set) *dnsrecord.Own {
	var missing int
	for _, set := range sets {
		if len(records.At(set.Name)) == 0 {
			missing++
		}
	}
	if missing <= fewWrites {
		return records
	}
	known := map[string]bool{}
	for _, entry := range last {
		known[entry.ID] = true
	}
	shown := *records
	shown.Held = maps.Clone(records.Held)
	maps.DeleteFunc(shown.Held, func(id string, record account.Record) bool { return record.HasTag() && !known[id] })
	return &shown
}
