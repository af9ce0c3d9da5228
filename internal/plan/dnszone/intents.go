package dnszone

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// recordIntent returns the entry in a DNSZone's status that says that a record is being created.
// A record has no room for a marker, so only this says after a crash that it is ours.
func recordIntent(change account.Change) (intent v1alpha1.RecordStatus, creates bool) {
	record, isRecord := change.After.(account.Record)
	return v1alpha1.RecordStatus{Name: record.Name, Type: v1alpha1.RecordType(record.Type), Content: record.Content, ZoneID: record.ZoneID}, isRecord && change.Before == nil
}

// recordIntents keeps the entries in status that say which records are being created.
type recordIntents struct {
	status *v1alpha1.DNSZoneStatus
	// unused were saved in this pass, and no request that may have made their records has been sent.
	unused []v1alpha1.RecordStatus
}

// beforeWrite covers all the planned creates with one write of status.
func (r *recordIntents) beforeWrite(change account.Change, planned []account.Change) plan.Effects {
	if intent, creates := recordIntent(change); !creates || slices.Contains(r.status.Records, intent) {
		return plan.Effects{}
	}
	saved := map[v1alpha1.RecordStatus]bool{}
	for _, entry := range r.status.Records {
		entry.ID = ""
		saved[entry] = true
	}
	for _, each := range planned {
		if intent, creates := recordIntent(each); creates && (!saved[intent] || each.Key() == change.Key()) {
			r.status.Records, r.unused = append(r.status.Records, intent), append(r.unused, intent)
		}
	}
	return plan.Effects{SaveStatus: true}
}

func (r *recordIntents) afterWrite(change account.Change, outcome account.Outcome, err error) plan.Effects {
	intent, creates := recordIntent(change)
	if creates && err == nil {
		r.status.Records[slices.Index(r.status.Records, intent)].ID = outcome.Row.Identity()
	}
	if class := netbird.ClassOf(err); creates && (class == netbird.Unavailable || class == netbird.Unclassified) {
		r.unused = slices.DeleteFunc(r.unused, func(other v1alpha1.RecordStatus) bool { return other == intent })
	}
	return plan.Effects{}
}

// dropUnused keeps an equal record that someone else adds later from being taken for ours.
func (r *recordIntents) dropUnused() {
	if len(r.unused) > 0 {
		r.status.Records = slices.DeleteFunc(r.status.Records, func(entry v1alpha1.RecordStatus) bool {
			return entry.ID == "" && slices.Contains(r.unused, entry)
		})
	}
}
