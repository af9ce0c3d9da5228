// Package dnsrecord keeps one object's DNS records, and decides which names a namespace may have.
package dnsrecord

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Name is a name in one zone. Zones can nest, so the same full name can be in two.
type Name struct {
	Zone account.Zone
	// Relative is the part before the zone's domain, in lower case. It is empty for the domain itself.
	Relative string
}

// NameIn takes a full name that lies in the zone.
func NameIn(zone account.Zone, full string) Name {
	relative := strings.TrimSuffix(strings.ToLower(full), strings.ToLower(zone.Domain))
	return Name{Zone: zone, Relative: strings.TrimSuffix(relative, ".")}
}

// String keeps the domain's case, on which NetBird insists.
func (n Name) String() string { return strings.TrimPrefix(n.Relative+"."+n.Zone.Domain, ".") }

func (n Name) Equal(other Name) bool {
	return n.Relative == other.Relative && n.Zone.Domain == other.Zone.Domain
}

// Claim is how a resource's marker lists the name.
func (n Name) Claim() string { return n.Relative + "~" + n.Zone.Domain }

// Set is the records of one type that are wanted at one name.
type Set struct {
	Name    Name
	Kind    v1alpha1.RecordType
	Records []netbird.RecordSettings
}

func (s *Set) Add(content string, ttl int64) {
	record := netbird.RecordSettings{Name: s.Name.String(), Type: string(s.Kind), Content: content, TTL: ttl}
	if !slices.ContainsFunc(s.Records, func(other netbird.RecordSettings) bool { return SameContent(other, record) }) {
		s.Records = append(s.Records, record)
	}
}

// recordKey is what the records of a set have in common.
type recordKey struct{ zoneID, name, kind string }

func keyOf(record account.Record) recordKey {
	return recordKey{record.ZoneID, strings.ToLower(record.Name), record.Type}
}

func (s Set) key() recordKey {
	return recordKey{s.Name.Zone.ID, strings.ToLower(s.Name.String()), string(s.Kind)}
}

func (s Set) Covers(record account.Record) bool { return s.key() == keyOf(record) }

// Has says whether a record is one of those that are wanted.
func (s Set) Has(record account.Record) bool {
	return s.Covers(record) && slices.ContainsFunc(s.Records, func(wanted netbird.RecordSettings) bool { return SameContent(wanted, record.RecordSettings) })
}

// ranks numbers the sets from the last, so that the first ranks highest and what is in none ranks 0.
func ranks(sets []Set) map[recordKey]int {
	rank := make(map[recordKey]int, len(sets))
	for i, set := range sets {
		rank[set.key()] = len(sets) - i
	}
	return rank
}

// SameContent compares by meaning: NetBird keeps content as it was typed.
func SameContent(a, b netbird.RecordSettings) bool {
	first, err := netip.ParseAddr(a.Content)
	second, _ := netip.ParseAddr(b.Content)
	return a.Type == b.Type && (strings.EqualFold(a.Content, b.Content) || (err == nil && first == second))
}

// Own are one object's DNS records.
type Own struct {
	View account.View[account.Record]
	// Outdated says that the zones are not current, so there may be more.
	Outdated bool
	// Held are our records, by id.
	Held     map[string]account.Record
	borrowed []account.Record
}

func FromStatus(p *plan.Planner, status []v1alpha1.RecordStatus) *Own {
	records := &Own{View: p.View.Records(), Outdated: !p.View.IsCurrent(account.Zones), Held: map[string]account.Record{}}
	for _, entry := range status {
		if record, found := records.View.Get(entry.ID); found && !entry.Borrowed {
			records.Held[record.ID] = record
		}
	}
	return records
}

func (o *Own) At(name Name) []account.Record {
	return slices.DeleteFunc(o.View.Find(account.AtDomain(name.String())), func(record account.Record) bool { return record.ZoneID != name.Zone.ID })
}

func (o *Own) Holds(record account.Record) bool {
	_, held := o.Held[record.ID]
	return held
}

// Settle returns the part of a set that is ours to write. Someone else's equal records are
// borrowed. Their different ones are a conflict, unless we were there first.
func (o *Own) Settle(set Set) (Set, error) {
	existing := o.At(set.Name)
	holder := slices.ContainsFunc(existing, func(record account.Record) bool { return o.Holds(record) && set.Covers(record) })
	ours := set
	ours.Records = slices.Clone(set.Records)
	var borrowed []account.Record
	for _, record := range existing {
		exclusive := record.Type == string(v1alpha1.RecordTypeCNAME) || set.Kind == v1alpha1.RecordTypeCNAME
		if o.Holds(record) || (!set.Covers(record) && !exclusive) {
			continue
		}
		equal := func(wanted netbird.RecordSettings) bool { return SameContent(wanted, record.RecordSettings) }
		switch {
		case slices.ContainsFunc(set.Records, equal):
			borrowed, ours.Records = append(borrowed, record), slices.DeleteFunc(ours.Records, equal)
		case !holder:
			return Set{}, NameConflict(set.Name, "someone else's "+record.Type+" record for "+record.Content)
		}
	}
	o.borrowed = append(o.borrowed, borrowed...)
	return ours, nil
}

func NameConflict(name Name, holder string) error {
	return problem.Stalled(v1alpha1.ReasonDNSNameConflict, "the name %s is taken by %s", name, holder).WithFix("Remove that, or use another name").About(cmp.Or(name.Relative, name.String()))
}

func (o *Own) HeldInOrder() []account.Record {
	return slices.SortedFunc(maps.Values(o.Held), func(a, b account.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// Prune returns the deletions of our records that belong to none of the sets.
func (o *Own) Prune(keep []Set) (deletions []account.Change) {
	kept := ranks(keep)
	for _, record := range o.HeldInOrder() {
		if kept[keyOf(record)] == 0 {
			deletions = append(deletions, account.Delete(record))
		}
	}
	return deletions
}

// Converge returns what it takes to make our records equal the sets.
func (o *Own) Converge(sets []Set) (changes []account.Change) {
	for _, set := range sets {
		changes = append(changes, o.convergeSet(set)...)
	}
	return changes
}

// convergeSet keeps a changed record's id, so the name never stops resolving.
func (o *Own) convergeSet(set Set) (changes []account.Change) {
	save := func(existing account.Record, wanted netbird.RecordSettings) {
		changes = append(changes, account.Save(existing, account.Record{Record: netbird.Record{ID: existing.ID, RecordSettings: wanted}, ZoneID: set.Name.Zone.ID}))
	}
	extra := slices.DeleteFunc(o.At(set.Name), func(record account.Record) bool { return !o.Holds(record) || !set.Covers(record) })
	var unmatched []netbird.RecordSettings
	for _, wanted := range set.Records {
		i := slices.IndexFunc(extra, func(record account.Record) bool { return record.RecordSettings == wanted })
		if i < 0 {
			i = slices.IndexFunc(extra, func(record account.Record) bool { return SameContent(record.RecordSettings, wanted) })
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

// Status lists the records in the order of the wanted sets.
func (o *Own) Status(wanted []Set) []v1alpha1.RecordStatus {
	records := append(o.HeldInOrder(), o.borrowed...)
	rank := ranks(wanted)
	slices.SortStableFunc(records, func(a, b account.Record) int { return cmp.Compare(rank[keyOf(b)], rank[keyOf(a)]) })
	var entries []v1alpha1.RecordStatus
	for _, record := range records {
		entries = append(entries, v1alpha1.RecordStatus{
			Name: record.Name, Type: v1alpha1.RecordType(record.Type), Content: record.Content,
			ID: record.ID, ZoneID: record.ZoneID, Borrowed: !o.Holds(record),
		})
	}
	return entries
}
