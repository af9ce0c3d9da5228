package dnsrecord

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const DefaultTTL = 300

// The families of address, which begin the parts of a resource's markers.
const (
	IPv4Family   = "ipv4"
	ipv6Family   = "ipv6"
	domainFamily = "domain"
)

func FamilyOf(routed address.Address) string {
	switch {
	case routed.IsDomain():
		return domainFamily
	case routed.IsIPv6():
		return ipv6Family
	default:
		return IPv4Family
	}
}

// TypeOf returns the type of the records that point to a part.
func TypeOf(part string) v1alpha1.RecordType {
	switch family, _, _ := strings.Cut(part, "-"); family {
	case ipv6Family:
		return v1alpha1.RecordTypeAAAA
	case domainFamily:
		return v1alpha1.RecordTypeCNAME
	default:
		return v1alpha1.RecordTypeA
	}
}

// ZoneOf returns the zone that a router's dnsZoneRef matches, or none if it has no dnsZoneRef.
func ZoneOf(p *plan.Planner, router *v1alpha1.NetworkRouter) (account.Zone, error) {
	if router.Spec.DNSZoneRef == nil {
		return account.Zone{}, nil
	}
	name := router.Spec.DNSZoneRef.Name
	switch matches := p.View.Zones().Matching(name); len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		p.RereadForMissing(account.Zones)
		return account.Zone{}, problem.Waiting(v1alpha1.ReasonZoneNotFound,
			"no zone in NetBird has the domain or the name %q, which is the dnsZoneRef of %s", name, plan.Describe(router)).WithFix("Declare a DNSZone for it")
	default:
		if zone, found := groupref.KeepInUse(p, "zones", name, matches, router.Status.DNSZoneID); found {
			return zone, nil
		}
		return account.Zone{}, problem.Stalled(v1alpha1.ReasonAmbiguousName, "%d zones in NetBird match %q, the dnsZoneRef of %s", len(matches), name, plan.Describe(router)).
			WithFix("Give the exact domain")
	}
}

func StaticName(text string, zone account.Zone) (Name, error) {
	text, domain := strings.TrimSpace(text), strings.ToLower(zone.Domain)
	if text == "@" {
		return Name{Zone: zone}, nil
	}
	full, err := address.ParseDomain(text)
	switch {
	case err == nil && address.InZone(full, domain):
	case strings.HasSuffix(text, "."):
		return Name{}, cmp.Or(err, fmt.Errorf("%q is not in the zone %s", text, domain))
	default:
		full, err = address.ParseDomain(text + "." + domain)
	}
	return NameIn(zone, full), err
}

// IsTaggedByResource says whether some resource's marker claims a record by its TTL.
func IsTaggedByResource(view *account.Snapshot, record account.Record) bool {
	_, parent, _ := strings.Cut(record.Content, ".")
	return record.HasTag() && slices.ContainsFunc([]string{record.Content, parent}, func(text string) bool {
		routed, err := address.Parse(text)
		return err == nil && slices.ContainsFunc(view.ResourcesAt(routed), func(resource account.Resource) bool { return resource.Marker.TagTTL == record.TTL })
	})
}
