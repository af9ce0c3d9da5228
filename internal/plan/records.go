package plan

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// dnsName is a name in one zone. Zones can nest, so the same full name can be in two.
type dnsName struct {
	zone account.Zone
	// relative is the part before the zone's domain, in lower case. It is empty for the domain itself.
	relative string
}

// nameIn takes a full name that lies in the zone.
func nameIn(zone account.Zone, full string) dnsName {
	relative := strings.TrimSuffix(strings.ToLower(full), strings.ToLower(zone.Domain))
	return dnsName{zone: zone, relative: strings.TrimSuffix(relative, ".")}
}

// String keeps the domain's case, on which NetBird insists.
func (n dnsName) String() string { return strings.TrimPrefix(n.relative+"."+n.zone.Domain, ".") }

func (n dnsName) equal(other dnsName) bool {
	return n.relative == other.relative && n.zone.Domain == other.zone.Domain
}

// claim is how a resource's marker lists the name.
func (n dnsName) claim() string { return n.relative + "~" + n.zone.Domain }

// recordSet is the records of one type that are wanted at one name.
type recordSet struct {
	name    dnsName
	kind    v1alpha1.RecordType
	records []netbird.RecordSettings
}

func (s *recordSet) add(content string, ttl int64) {
	record := netbird.RecordSettings{Name: s.name.String(), Type: string(s.kind), Content: content, TTL: ttl}
	if !slices.ContainsFunc(s.records, func(other netbird.RecordSettings) bool { return sameContent(other, record) }) {
		s.records = append(s.records, record)
	}
}

// recordKey is what the records of a set have in common.
type recordKey struct{ zoneID, name, kind string }

func keyOf(record account.Record) recordKey {
	return recordKey{record.ZoneID, strings.ToLower(record.Name), record.Type}
}

func (s recordSet) key() recordKey {
	return recordKey{s.name.zone.ID, strings.ToLower(s.name.String()), string(s.kind)}
}

func (s recordSet) covers(record account.Record) bool { return s.key() == keyOf(record) }

// ranks numbers the sets from the last, so that the first ranks highest and what is in none ranks 0.
func ranks(sets []recordSet) map[recordKey]int {
	rank := make(map[recordKey]int, len(sets))
	for i, set := range sets {
		rank[set.key()] = len(sets) - i
	}
	return rank
}

// sameContent compares by meaning: NetBird keeps content as it was typed.
func sameContent(a, b netbird.RecordSettings) bool {
	first, err := netip.ParseAddr(a.Content)
	second, _ := netip.ParseAddr(b.Content)
	return a.Type == b.Type && (strings.EqualFold(a.Content, b.Content) || (err == nil && first == second))
}

// ownRecords are one object's DNS records.
type ownRecords struct {
	view account.View[account.Record]
	// outdated says that the zones are not current, so there may be more.
	outdated bool
	// held are our records, by id.
	held     map[string]account.Record
	borrowed []account.Record
}

func (p *planner) recordsIn(status []v1alpha1.RecordStatus) *ownRecords {
	records := &ownRecords{view: p.view.Records(), outdated: !p.view.IsCurrent(account.Zones), held: map[string]account.Record{}}
	for _, entry := range status {
		if record, found := records.view.Get(entry.ID); found && !entry.Borrowed {
			records.held[record.ID] = record
		}
	}
	return records
}

func (o *ownRecords) at(name dnsName) []account.Record {
	return slices.DeleteFunc(o.view.Find(account.AtDomain(name.String())), func(record account.Record) bool { return record.ZoneID != name.zone.ID })
}

func (o *ownRecords) holds(record account.Record) bool {
	_, held := o.held[record.ID]
	return held
}

// settle returns the part of a set that is ours to write. Someone else's equal records are
// borrowed. Their different ones are a conflict, unless we were there first.
func (o *ownRecords) settle(set recordSet) (recordSet, error) {
	existing := o.at(set.name)
	holder := slices.ContainsFunc(existing, func(record account.Record) bool { return o.holds(record) && set.covers(record) })
	ours := set
	ours.records = slices.Clone(set.records)
	var borrowed []account.Record
	for _, record := range existing {
		exclusive := record.Type == string(v1alpha1.RecordTypeCNAME) || set.kind == v1alpha1.RecordTypeCNAME
		if o.holds(record) || (!set.covers(record) && !exclusive) {
			continue
		}
		equal := func(wanted netbird.RecordSettings) bool { return sameContent(wanted, record.RecordSettings) }
		switch {
		case slices.ContainsFunc(set.records, equal):
			borrowed, ours.records = append(borrowed, record), slices.DeleteFunc(ours.records, equal)
		case !holder:
			return recordSet{}, nameConflict(set.name, "someone else's "+record.Type+" record for "+record.Content)
		}
	}
	o.borrowed = append(o.borrowed, borrowed...)
	return ours, nil
}

func nameConflict(name dnsName, holder string) error {
	return problem.Stalled(v1alpha1.ReasonDNSNameConflict, "the name %s is taken by %s", name, holder).WithFix("Remove that, or use another name").About(cmp.Or(name.relative, name.String()))
}

func (o *ownRecords) heldInOrder() []account.Record {
	return slices.SortedFunc(maps.Values(o.held), func(a, b account.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// prune returns the deletions of our records that belong to none of the sets.
func (o *ownRecords) prune(keep []recordSet) (deletions []account.Change) {
	kept := ranks(keep)
	for _, record := range o.heldInOrder() {
		if kept[keyOf(record)] == 0 {
			deletions = append(deletions, account.Delete(record))
		}
	}
	return deletions
}

// converge returns what it takes to make our records equal the sets.
func (o *ownRecords) converge(sets []recordSet) (changes []account.Change) {
	for _, set := range sets {
		changes = append(changes, o.convergeSet(set)...)
	}
	return changes
}

// convergeSet keeps a changed record's id, so the name never stops resolving.
func (o *ownRecords) convergeSet(set recordSet) (changes []account.Change) {
	save := func(existing account.Record, wanted netbird.RecordSettings) {
		changes = append(changes, account.Save(existing, account.Record{Record: netbird.Record{ID: existing.ID, RecordSettings: wanted}, ZoneID: set.name.zone.ID}))
	}
	extra := slices.DeleteFunc(o.at(set.name), func(record account.Record) bool { return !o.holds(record) || !set.covers(record) })
	var unmatched []netbird.RecordSettings
	for _, wanted := range set.records {
		i := slices.IndexFunc(extra, func(record account.Record) bool { return record.RecordSettings == wanted })
		if i < 0 {
			i = slices.IndexFunc(extra, func(record account.Record) bool { return sameContent(record.RecordSettings, wanted) })
		}
		if i < 0 {
			unmatched = append(unmatched, wanted)
			continue
		}
		if extra[i].RecordSettings != wanted {
			save(extra[i], wanted)
		}
		extra = slices.Delete(extra, i, i+1)
	}
	for _, wanted := range unmatched {
		var reused account.Record
		if len(extra) > 0 {
			reused, extra = extra[0], extra[1:]
		}
		save(reused, wanted)
	}
	for _, record := range extra {
		changes = append(changes, account.Delete(record))
	}
	return changes
}

// status lists the records in the order of the wanted sets.
func (o *ownRecords) status(wanted []recordSet) []v1alpha1.RecordStatus {
	records := append(o.heldInOrder(), o.borrowed...)
	rank := ranks(wanted)
	slices.SortStableFunc(records, func(a, b account.Record) int { return cmp.Compare(rank[keyOf(b)], rank[keyOf(a)]) })
	var entries []v1alpha1.RecordStatus
	for _, record := range records {
		entries = append(entries, v1alpha1.RecordStatus{
			Name: record.Name, Type: v1alpha1.RecordType(record.Type), Content: record.Content,
			ID: record.ID, ZoneID: record.ZoneID, Borrowed: !o.holds(record),
		})
	}
	return entries
}
