package networkresource

import (
	"errors"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// plannedRecords are what a resource's records should come to.
type plannedRecords struct {
	*dnsrecord.Own
	// claimed are the sets whose names a marker lists, and tagged those that have the TTL tag.
	claimed, tagged []dnsrecord.Set
	tag             int64
	// undecided are left as they are.
	undecided []dnsrecord.Set
	awaited   bool
	problems  error
}

// publish writes the resources and their records. A name or a tag is in a marker before its record is made,
// and until its record is deleted, so that a crash never leaves a record that nobody knows.
func (r *resourcePlanner) publish(found target, groups []string) {
	r.p.Report(r.applyLoadBalancer(found))
	records := r.planRecords(found)
	defer r.p.ReportIfViewCurrent(records.problems)

	// A record that cannot be deleted must not keep an old address routed.
	stale := records.Prune(slices.Concat(records.claimed, records.tagged, records.undecided))
	if r.p.Write(stale...); r.p.AnyUntried(stale) || records.awaited && len(r.own) == 0 {
		return
	}
	claimed, publishes := append(r.stillClaimed(records.Own, records.tagged, records.tag), records.claimed...), r.hosts.perHost || r.hasServices()
	saved, done := r.saveResources(found, groups, func(marker *account.Marker, routed address.Address, existing account.Resource) {
		if marker.Publishes = publishes; !routed.IsHost() && found.routesMembers {
			return
		}
		if marker.DNSNames = claimsOf(marker.Part, claimed); len(stale) > 0 && dnsrecord.TypeOf(marker.Part) == dnsrecord.TypeOf(existing.Marker.Part) {
			marker.DNSNames = plan.Sorted(append(marker.DNSNames, existing.Marker.DNSNames...))
		}
		if marker.TagTTL = records.tag; records.tag != 0 {
			marker.FormerAddresses = r.formerAddresses(existing, routed.String())
		}
	})
	if done && r.p.View.IsComplete() {
		r.p.Write(records.Converge(slices.Concat(records.claimed, records.tagged))...)
		r.recordResources(found, saved, groups)
		r.p.Part("reach", func() { r.recordReach(found, saved) })
	}
}

func (r *resourcePlanner) planRecords(found target) (records plannedRecords) {
	names, nameProblems := r.wantedNames(found)
	r.warnOfDisabledZones(names)
	wanted, members := recordSetsFor(names, found.ownAddresses()), r.memberSets(found, names)
	toTag := append(r.hostSets(found, names), members...)
	// The tag is there from the start, so that a first hostname costs one write too.
	wantsTag := len(r.resource.Spec.HostnamesFrom) > 0 && !r.hosts.perHost || found.routesMembers && r.resource.Status.ServiceDNSName != ""
	records.Own = r.heldRecords(len(wanted) > 0 || wantsTag)
	if wantsTag || len(r.taggedRecords()) > 0 {
		if records.tag = r.chooseTag(found.ownAddresses(), records.Own); records.tag == 0 {
			toTag, nameProblems = nil, errors.Join(nameProblems, problem.Stalled(v1alpha1.ReasonTooManyNames, "too many other resources at %s have hostnames", found.addresses[0]))
		}
	}
	var conflicts error
	records.claimed, records.undecided, conflicts = r.claimNames(records.Own, wanted)
	records.awaited = len(records.undecided) > 0
	var taken map[string]error
	records.tagged, taken = r.settleTagged(records.Own, tagged(toTag, records.tag))
	for _, member := range members {
		conflicts = errors.Join(conflicts, taken[member.Name.String()])
	}
	records.undecided = append(records.undecided, r.settleHostRecords(records.Own, taken)...)
	records.problems = errors.Join(nameProblems, conflicts)
	r.recordRecords(withoutNewTagged(records.Own, r.resource.Status.Records, records.tagged), append(wanted, toTag...))
	return records
}

// settleHostRecords tells the routes of their conflicts, and returns the records that must stay because their routes are not known.
func (r *resourcePlanner) settleHostRecords(records *dnsrecord.Own, conflicts map[string]error) (kept []dnsrecord.Set) {
	if r.hosts.perHost {
		return nil
	}
	isUnexplained := r.unexplained()
	for _, record := range records.HeldInOrder() {
		if zone, _ := r.p.View.Zones().Get(record.ZoneID); record.HasTag() && isUnexplained(record.Name) {
			kept = append(kept, dnsrecord.Set{Name: dnsrecord.NameIn(zone, record.Name), Kind: v1alpha1.RecordType(record.Type)})
		}
	}
	for name, conflict := range conflicts {
		if r.hosts.refusals != nil {
			r.hosts.refuse(strings.ToLower(name), conflict)
		}
	}
	r.recordHosts()
	return kept
}
