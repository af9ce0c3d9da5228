package dnszone

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// checkNotOthersDomain refuses a zone that would hide the names of another namespace's Services.
// Whoever runs the routers of a zone may nest others in it, even if one shares a namespace's name.
func (z *zonePlanner) checkNotOthersDomain() error {
	check := func(name string) error {
		labels := strings.SplitN(name, ".", 3)
		if len(labels) < 3 {
			return nil
		}
		routers := plan.Find[*v1alpha1.NetworkRouter](z.p.Input.Cluster, plan.RoutersByDomain, labels[2])
		if !slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool { return router.Namespace != z.zone.Namespace }) {
			return nil
		}
		return dnsrecord.CheckNotOthersDNSName(z.p.Allowed, name)
	}
	return cmp.Or(check(z.domain), check("*."+z.domain))
}

// permittedRecords leaves out the sets at names that are another namespace's by default.
func (z *zonePlanner) permittedRecords(wanted []dnsrecord.Set) []dnsrecord.Set {
	var refusals error
	var permitted []dnsrecord.Set
	for _, set := range wanted {
		refusal := z.checkRecordName(set.Name.String())
		if refusals = errors.Join(refusals, refusal); tenancy.IsAbsent(refusal) {
			// An empty set keeps what is there.
			set.Records = nil
		}
		if plan.WithdrawingRefusal(refusal) == nil {
			permitted = append(permitted, set)
		}
	}
	z.p.Report(refusals)
	return permitted
}

// checkRecordName leaves the names that the zone's own domain decides on to checkNotOthersDomain.
func (z *zonePlanner) checkRecordName(name string) error {
	if strings.Count(name, ".") < strings.Count(z.domain, ".")+2 {
		return nil
	}
	return dnsrecord.CheckNotOthersDNSName(z.p.Allowed, name)
}

// withdrawForbiddenRecords is for a suspended zone, whose spec is not applied.
func (z *zonePlanner) withdrawForbiddenRecords() {
	for _, record := range dnsrecord.FromStatus(z.p, z.zone.Status.Records).HeldInOrder() {
		if refusal := plan.WithdrawingRefusal(z.checkRecordName(record.Name)); refusal != nil {
			z.p.Report(refusal)
			z.p.Write(account.Delete(record))
		}
	}
}
