package dnszone

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// staticRecords returns a zone's records as sets, and a problem for each that is invalid. An invalid
// record with a valid name leaves an empty set, which keeps what is there: a typo loses nothing.
func staticRecords(records []v1alpha1.Record, zone account.Zone) (sets []dnsrecord.Set, problems error) {
	byName := map[string][]int{}
	for i, record := range records {
		field := fmt.Sprintf("spec.records[%d]", i)
		name, err := dnsrecord.StaticName(record.Name, zone)
		if err != nil {
			problems = errors.Join(problems, plan.Invalid(field+".name", err))
			continue
		}
		siblings := byName[name.Relative]
		at := slices.IndexFunc(siblings, func(j int) bool { return sets[j].Kind == record.Type })
		if len(siblings) > 0 && (record.Type == v1alpha1.RecordTypeCNAME || sets[siblings[0]].Kind == v1alpha1.RecordTypeCNAME) {
			problems = errors.Join(problems, problem.Invalid(field, "%s has a CNAME record, which must be its only one", name))
			continue
		}
		if at < 0 {
			at, byName[name.Relative] = len(siblings), append(siblings, len(sets))
			sets = append(sets, dnsrecord.Set{Name: name, Kind: record.Type})
		}
		content, err := staticContent(record)
		if err != nil {
			problems = errors.Join(problems, plan.Invalid(field+".content", err))
			continue
		}
		sets[byName[name.Relative][at]].Add(content, int64(ptr.Deref(record.TTL, dnsrecord.DefaultTTL)))
	}
	return sets, problems
}

// CheckRecords says why a DNSZone could not have the records.
func CheckRecords(records []v1alpha1.Record, zone account.Zone) error {
	_, problems := staticRecords(records, zone)
	return problems
}

// IsResourcesName says whether the records with a full name belong to a NetworkResource.
func IsResourcesName(view *account.Snapshot, zone account.Zone, name string) bool {
	return len(view.Resources().Find(account.Claiming(dnsrecord.NameIn(zone, name).Claim()))) > 0 ||
		slices.ContainsFunc(view.Records().Find(account.AtDomain(name)), func(record account.Record) bool { return dnsrecord.IsTaggedByResource(view, record) })
}

func staticContent(record v1alpha1.Record) (string, error) {
	content, err := address.Parse(record.Content)
	if err != nil {
		return "", err
	}
	if !content.IsHost() || dnsrecord.TypeOf(dnsrecord.FamilyOf(content)) != record.Type {
		needs := map[v1alpha1.RecordType]string{
			v1alpha1.RecordTypeA: "one IPv4 address", v1alpha1.RecordTypeAAAA: "one IPv6 address", v1alpha1.RecordTypeCNAME: "a domain without a wildcard",
		}
		return "", fmt.Errorf("a record of type %s needs %s, not %q", record.Type, needs[record.Type], record.Content)
	}
	return content.String(), nil
}

// observeRecords finds our records: those with ids in status, those that status says were being
// created, and those that equal one of adopt.
func (z *zonePlanner) observeRecords(adopt []dnsrecord.Set) *dnsrecord.Own {
	records := dnsrecord.FromStatus(z.p, z.zone.Status.Records)
	var expected []netbird.RecordSettings
	for _, entry := range z.zone.Status.Records {
		if entry.ID == "" {
			expected = append(expected, netbird.RecordSettings{Name: entry.Name, Type: string(entry.Type), Content: entry.Content})
		}
	}
	for _, set := range adopt {
		expected = append(expected, set.Records...)
	}
	for _, settings := range expected {
		name := dnsrecord.NameIn(z.remote, settings.Name)
		if claimant := z.resourceClaiming(name); !claimant.IsZero() || !z.p.View.IsKnown(account.Resources) {
			continue
		}
		for _, record := range records.At(name) {
			if dnsrecord.SameContent(record.RecordSettings, settings) {
				records.Held[record.ID] = record
			}
		}
	}
	return records
}

// resourceClaiming returns the owner of the resource whose marker lists the name, if any.
func (z *zonePlanner) resourceClaiming(name dnsrecord.Name) account.Owner {
	if claimants := z.p.View.Resources().Find(account.Claiming(name.Claim())); len(claimants) > 0 {
		return claimants[0].Marker.Owner
	}
	return account.Owner{}
}

func (z *zonePlanner) syncRecords(records *dnsrecord.Own, wanted []dnsrecord.Set) {
	ours, untouched, conflicts := z.settleRecords(records, wanted)
	stale, changes := records.Prune(slices.Concat(ours, untouched)), records.Converge(ours)
	z.p.Write(stale...)
	z.p.Write(changes...)
	z.p.ReportIfViewCurrent(conflicts)

	// An intent stays for as long as its create may still arrive.
	intents := slices.DeleteFunc(slices.Clone(z.zone.Status.Records), func(entry v1alpha1.RecordStatus) bool {
		return entry.ID != "" || z.p.View.IsComplete() && !slices.ContainsFunc(changes, func(change account.Change) bool {
			intent, creates := recordIntent(change)
			return creates && intent == entry
		})
	})
	z.zone.Status.Records = append(records.Status(wanted), intents...)
}

// settleRecords splits the wanted sets into those to write and those to leave as they are.
func (z *zonePlanner) settleRecords(records *dnsrecord.Own, wanted []dnsrecord.Set) (ours, untouched []dnsrecord.Set, conflicts error) {
	var problems []error
	for _, set := range wanted {
		if len(set.Records) == 0 {
			untouched = append(untouched, set)
			continue
		}
		z.p.Result.Claims = append(z.p.Result.Claims, set.Name.Claim())
		own, conflict := records.Settle(set)
		if claimant := z.resourceClaiming(set.Name); !claimant.IsZero() && (conflict != nil || len(own.Records) > 0) {
			conflict = dnsrecord.NameConflict(set.Name, claimant.String())
		}
		if conflict == nil {
			ours = append(ours, own)
		}
		problems = append(problems, conflict)
	}
	return ours, untouched, errors.Join(problems...)
}
