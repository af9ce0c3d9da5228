package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// staticRecords returns a zone's records as sets, and a problem for each that is invalid. An invalid
// record with a valid name leaves an empty set, which keeps what is there: a typo loses nothing.
func staticRecords(records []v1alpha1.Record, zone account.Zone) (sets []recordSet, problems error) {
	byName := map[string][]int{}
	for i, record := range records {
		field := fmt.Sprintf("spec.records[%d]", i)
		name, err := staticName(record.Name, zone)
		if err != nil {
			problems = errors.Join(problems, invalid(field+".name", err))
			continue
		}
		siblings := byName[name.relative]
		at := slices.IndexFunc(siblings, func(j int) bool { return sets[j].kind == record.Type })
		if len(siblings) > 0 && (record.Type == v1alpha1.RecordTypeCNAME || sets[siblings[0]].kind == v1alpha1.RecordTypeCNAME) {
			problems = errors.Join(problems, invalid(field, fmt.Errorf("%s has a CNAME record, which must be its only one", name)))
			continue
		}
		if at < 0 {
			at, byName[name.relative] = len(siblings), append(siblings, len(sets))
			sets = append(sets, recordSet{name: name, kind: record.Type})
		}
		content, err := staticContent(record)
		if err != nil {
			problems = errors.Join(problems, invalid(field+".content", err))
			continue
		}
		sets[byName[name.relative][at]].add(content, int64(ptr.Deref(record.TTL, resourceTTL)))
	}
	return sets, problems
}

func staticName(text string, zone account.Zone) (dnsName, error) {
	text, domain := strings.TrimSpace(text), strings.ToLower(zone.Domain)
	if text == "@" {
		return dnsName{zone: zone}, nil
	}
	full, err := address.ParseDomain(text)
	switch {
	case err == nil && address.InZone(full, domain):
	case strings.HasSuffix(text, "."):
		return dnsName{}, cmp.Or(err, fmt.Errorf("%q is not in the zone %s", text, domain))
	default:
		full, err = address.ParseDomain(text + "." + domain)
	}
	return nameIn(zone, full), err
}

func staticContent(record v1alpha1.Record) (string, error) {
	content, err := address.Parse(record.Content)
	if err != nil {
		return "", err
	}
	if !content.IsHost() || recordTypeOf(familyOf(content)) != record.Type {
		needs := map[v1alpha1.RecordType]string{
			v1alpha1.RecordTypeA: "one IPv4 address", v1alpha1.RecordTypeAAAA: "one IPv6 address", v1alpha1.RecordTypeCNAME: "a domain without a wildcard",
		}
		return "", fmt.Errorf("a record of type %s needs %s, not %q", record.Type, needs[record.Type], record.Content)
	}
	return content.String(), nil
}

// observeRecords finds our records: those with ids in status, and those that status says were being created.
func (z *zonePass) observeRecords(ctx context.Context, adopt bool) (keeper *recordKeeper, wanted []recordSet, invalidRecords, err error) {
	if keeper, err = z.newRecordKeeper(ctx, z.zone.Status.Records); err != nil {
		return nil, nil, nil, err
	}
	wanted, invalidRecords = staticRecords(z.zone.Spec.Records, z.remote)
	var expected []netbird.RecordSettings
	for _, entry := range z.zone.Status.Records {
		if entry.ID == "" {
			expected = append(expected, netbird.RecordSettings{Name: entry.Name, Type: string(entry.Type), Content: entry.Content})
		}
	}
	for _, set := range wanted {
		if adopt {
			expected = append(expected, set.records...)
		}
	}
	for _, settings := range expected {
		name := nameIn(z.remote, settings.Name)
		claimant, err := z.resourceClaiming(ctx, name)
		if err != nil {
			return nil, nil, nil, err
		}
		for _, record := range keeper.at(name) {
			if claimant.IsZero() && sameContent(record.RecordSettings, settings) {
				keeper.held[record.ID] = record
			}
		}
	}
	return keeper, wanted, invalidRecords, nil
}

// resourceClaiming returns the owner of the resource whose marker lists the name, if any.
func (z *zonePass) resourceClaiming(ctx context.Context, name dnsName) (account.Owner, error) {
	resources, err := z.netbird.Resources(ctx)
	if err != nil {
		return account.Owner{}, err
	}
	if claimants := resources.Find(account.Claiming(name.claim())); len(claimants) > 0 {
		return claimants[0].Marker.Owner, nil
	}
	return account.Owner{}, nil
}

func (z *zonePass) syncRecords(ctx context.Context, keeper *recordKeeper, wanted []recordSet) error {
	status := &z.zone.Status
	// An intent stays for as long as its create may still arrive.
	intents := slices.DeleteFunc(slices.Clone(status.Records), func(entry v1alpha1.RecordStatus) bool { return entry.ID != "" })
	defer func() { status.Records = append(keeper.status(wanted), intents...) }()

	unlock, err := z.nameLocks.lock(wanted)
	if err != nil {
		return err
	}
	defer unlock()
	ours, untouched, conflicts, err := z.settleRecords(ctx, keeper, wanted)
	if err == nil {
		err = keeper.prune(ctx, slices.Concat(ours, untouched))
	}
	if err != nil {
		return err
	}

	planned := plannedCreates(keeper, ours)
	intents = slices.DeleteFunc(intents, func(intent v1alpha1.RecordStatus) bool { return !slices.Contains(planned, intent) })
	if len(planned) > 0 {
		// A record has no room for a marker, so only this says after a crash that it is ours.
		status.Records = append(keeper.status(wanted), planned...)
		if err := z.SaveStatus(ctx); err != nil {
			return err
		}
	}
	return errors.Join(conflicts, keeper.write(ctx, ours, func(ctx context.Context, edit recordEdit) error {
		sent := z.netbird.Halted() == nil
		err := keeper.save(ctx, edit)
		switch intent := edit.intent(); {
		case err == nil:
			intents = slices.DeleteFunc(intents, func(other v1alpha1.RecordStatus) bool { return other == intent })
		case edit.id == "" && sent && netbird.ClassOf(err) == netbird.Unavailable && !slices.Contains(intents, intent):
			intents = append(intents, intent)
		}
		return err
	}))
}

func plannedCreates(keeper *recordKeeper, sets []recordSet) []v1alpha1.RecordStatus {
	var planned []v1alpha1.RecordStatus
	for _, set := range sets {
		edits, _ := keeper.edits(set)
		for _, edit := range edits {
			if edit.id == "" {
				planned = append(planned, edit.intent())
			}
		}
	}
	return planned
}

func (e recordEdit) intent() v1alpha1.RecordStatus {
	return v1alpha1.RecordStatus{Name: e.Name, Type: v1alpha1.RecordType(e.Type), Content: e.Content, ZoneID: e.zoneID}
}

// settleRecords splits the wanted sets into those to write and those to leave as they are.
func (z *zonePass) settleRecords(ctx context.Context, keeper *recordKeeper, wanted []recordSet) (ours, untouched []recordSet, conflicts, err error) {
	for _, set := range wanted {
		if len(set.records) == 0 {
			untouched = append(untouched, set)
			continue
		}
		own, conflict := keeper.settle(set)
		claimant, err := z.resourceClaiming(ctx, set.name)
		if err != nil {
			return nil, nil, nil, err
		}
		if !claimant.IsZero() && (conflict != nil || len(own.records) > 0) {
			conflict = nameConflict(set.name, claimant.String())
		}
		if conflict == nil {
			ours = append(ours, own)
		}
		conflicts = errors.Join(conflicts, conflict)
	}
	return ours, untouched, conflicts, nil
}
