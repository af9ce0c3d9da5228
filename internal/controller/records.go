package controller

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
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

// recordKeeper keeps one object's DNS records.
type recordKeeper struct {
	*pass
	view account.View[account.Record]
	// held are our records, by id. It follows each write, so it is right after a failure too.
	held     map[string]account.Record
	borrowed []account.Record
}

func (p *pass) newRecordKeeper(ctx context.Context, known []v1alpha1.RecordStatus) (*recordKeeper, error) {
	view, err := p.netbird.Records(ctx)
	if err != nil {
		return nil, err
	}
	keeper := &recordKeeper{pass: p, view: view, held: map[string]account.Record{}}
	for _, entry := range known {
		if record, found := view.Get(entry.ID); found && !entry.Borrowed {
			keeper.held[record.ID] = record
		}
	}
	return keeper, nil
}

func (k *recordKeeper) at(name dnsName) []account.Record {
	return slices.DeleteFunc(k.view.Find(account.AtDomain(name.String())), func(record account.Record) bool { return record.ZoneID != name.zone.ID })
}

func (k *recordKeeper) holds(record account.Record) bool {
	_, held := k.held[record.ID]
	return held
}

// settle returns the part of a set that is ours to write. Someone else's equal records are
// borrowed. Their different ones are a conflict, unless we were there first.
func (k *recordKeeper) settle(set recordSet) (recordSet, error) {
	existing := k.at(set.name)
	holder := slices.ContainsFunc(existing, func(record account.Record) bool { return k.holds(record) && set.covers(record) })
	ours := set
	ours.records = slices.Clone(set.records)
	var borrowed []account.Record
	for _, record := range existing {
		exclusive := record.Type == string(v1alpha1.RecordTypeCNAME) || set.kind == v1alpha1.RecordTypeCNAME
		if k.holds(record) || (!set.covers(record) && !exclusive) {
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
	k.borrowed = append(k.borrowed, borrowed...)
	return ours, nil
}

func nameConflict(name dnsName, holder string) error {
	return lifecycle.Stalled(v1alpha1.ReasonDNSNameConflict, "the name %s is taken by %s. Remove that, or use another name", name, holder)
}

func (k *recordKeeper) heldInOrder() []account.Record {
	return slices.SortedFunc(maps.Values(k.held), func(a, b account.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// prune deletes our records that belong to none of the sets.
func (k *recordKeeper) prune(ctx context.Context, keep []recordSet) error {
	kept := ranks(keep)
	for _, record := range k.heldInOrder() {
		if kept[keyOf(record)] == 0 {
			if err := k.remove(ctx, record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *recordKeeper) remove(ctx context.Context, record account.Record) error {
	err := k.netbird.DeleteRecord(ctx, record)
	if err == nil {
		delete(k.held, record.ID)
	}
	return err
}

// recordEdit is one record to write. Without an id, it is created.
type recordEdit struct {
	id, zoneID string
	netbird.RecordSettings
}

// edits returns what it takes to make our records equal a set. A changed record keeps its id, so the name never stops resolving.
func (k *recordKeeper) edits(set recordSet) (edits []recordEdit, extra []account.Record) {
	extra = slices.DeleteFunc(k.at(set.name), func(record account.Record) bool { return !k.holds(record) || !set.covers(record) })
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
			edits = append(edits, recordEdit{extra[i].ID, set.name.zone.ID, wanted})
		}
		extra = slices.Delete(extra, i, i+1)
	}
	for _, wanted := range unmatched {
		edit := recordEdit{zoneID: set.name.zone.ID, RecordSettings: wanted}
		if len(extra) > 0 {
			edit.id, extra = extra[0].ID, extra[1:]
		}
		edits = append(edits, edit)
	}
	return edits, extra
}

// write makes our records equal the sets. One refused record does not hold back the others.
func (k *recordKeeper) write(ctx context.Context, sets []recordSet, save func(context.Context, recordEdit) error) error {
	var failures []error
	for _, set := range sets {
		edits, extra := k.edits(set)
		for _, record := range extra {
			failures = append(failures, k.remove(ctx, record))
		}
		for _, edit := range edits {
			failures = append(failures, save(ctx, edit))
		}
	}
	return errors.Join(failures...)
}

func (k *recordKeeper) save(ctx context.Context, edit recordEdit) error {
	record, err := k.netbird.SaveRecord(ctx, edit.zoneID, edit.id, edit.RecordSettings)
	if err == nil {
		k.held[record.ID] = record
	}
	return err
}

// status lists the records in the order of the wanted sets.
func (k *recordKeeper) status(wanted []recordSet) []v1alpha1.RecordStatus {
	records := append(k.heldInOrder(), k.borrowed...)
	rank := ranks(wanted)
	slices.SortStableFunc(records, func(a, b account.Record) int { return cmp.Compare(rank[keyOf(b)], rank[keyOf(a)]) })
	var entries []v1alpha1.RecordStatus
	for _, record := range records {
		entries = append(entries, v1alpha1.RecordStatus{
			Name: record.Name, Type: v1alpha1.RecordType(record.Type), Content: record.Content,
			ID: record.ID, ZoneID: record.ZoneID, Borrowed: !k.holds(record),
		})
	}
	return entries
}

// nameLocks keeps two passes from both finding a DNS name free. NetBird would take both their records.
type nameLocks struct {
	mu    sync.Mutex
	taken map[string]bool
}

// lock takes all the names or none. It does not wait, because the holder may be queued in the limiter.
func (l *nameLocks) lock(sets []recordSet) (unlock func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(sets, func(set recordSet) bool { return l.taken[set.name.claim()] }); i >= 0 {
		return nil, lifecycle.Raced("another object is working on the name %s", sets[i].name)
	}
	for _, set := range sets {
		l.taken[set.name.claim()] = true
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, set := range sets {
			delete(l.taken, set.name.claim())
		}
	}, nil
}
