// Package dnszone reconciles DNSZones.
package dnszone

import (
	"context"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.DNSZone] {
	// One worker, so that two objects never decide about one domain at once.
	return lifecycle.Kind[*v1alpha1.DNSZone]{Workers: 1, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, zone *v1alpha1.DNSZone) error {
	intents := &recordIntents{scope: s, status: &zone.Status}
	defer intents.dropUnused()
	return scope.Converge(ctx, s, &zone.Status, func(in plan.Input) (plan.Result, v1alpha1.DNSZoneStatus, error) {
		result, status := plan.DNSZone(in, *zone)
		return result, status, nil
	}, func(change account.Change, planned []account.Change, send scope.Send) error {
		if intent, creates := plan.RecordIntent(change); creates {
			return intents.create(ctx, intent, planned, send)
		}
		_, err := send()
		return err
	})
}

// recordIntents keeps the entries in status that say which records are being created.
type recordIntents struct {
	scope  *scope.Scope
	status *v1alpha1.DNSZoneStatus
	// unused were saved in this pass, and no request that may have made their records has been sent.
	unused []v1alpha1.RecordStatus
}

func (r *recordIntents) create(ctx context.Context, intent v1alpha1.RecordStatus, planned []account.Change, send scope.Send) error {
	if !slices.Contains(r.status.Records, intent) {
		if err := r.save(ctx, planned); err != nil {
			return err
		}
	}
	outcome, err := send()
	if err == nil {
		r.status.Records[slices.Index(r.status.Records, intent)].ID = outcome.Row.Identity()
	}
	if class := netbird.ClassOf(err); class == netbird.Unavailable || class == netbird.Unclassified {
		r.unused = slices.DeleteFunc(r.unused, func(other v1alpha1.RecordStatus) bool { return other == intent })
	}
	return err
}

// save covers all the planned creates with one write of status.
func (r *recordIntents) save(ctx context.Context, planned []account.Change) error {
	saved := map[v1alpha1.RecordStatus]bool{}
	for _, entry := range r.status.Records {
		entry.ID = ""
		saved[entry] = true
	}
	for _, change := range planned {
		if intent, creates := plan.RecordIntent(change); creates && !saved[intent] {
			r.status.Records, r.unused = append(r.status.Records, intent), append(r.unused, intent)
		}
	}
	return r.scope.SaveStatus(ctx)
}

// dropUnused keeps an equal record that someone else adds later from being taken for ours.
func (r *recordIntents) dropUnused() {
	if len(r.unused) > 0 {
		r.status.Records = slices.DeleteFunc(r.status.Records, func(entry v1alpha1.RecordStatus) bool {
			return entry.ID == "" && slices.Contains(r.unused, entry)
		})
	}
}
