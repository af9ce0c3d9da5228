package export

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

const maxDomains = 64

func (e *exporter) exportNameserverGroup(row account.NameserverGroup) {
	const noun = "nameserver group"
	groups := e.references(row.Groups)
	switch {
	case !row.Marker.IsZero():
	case !row.Enabled || len(groups) == 0:
		e.leaveOut(noun, row.Name, row.ID, "it is disabled, or goes to no group")
	case row.Primary:
		e.leaveOut(noun, row.Name, row.ID, "it takes every lookup, and a NameserverGroup only those of its domains")
	case len(row.Domains) > maxDomains || len(groups) > maxGroups || slices.ContainsFunc(row.Domains, func(text string) bool { return address.Canonical(text) != text || len(access.Addresses(text)) == 0 }):
		e.leaveOut(noun, row.Name, row.ID, "a NameserverGroup cannot have its domains as they are written, or so many domains or groups")
	default:
		e.add(&v1alpha1.NameserverGroup{Spec: v1alpha1.NameserverGroupSpec{
			Name: row.Name, Domains: row.Domains, DistributionGroups: groups, SearchDomains: row.SearchDomains,
			Servers: plan.Each(row.Servers, func(server netbird.Nameserver) v1alpha1.Nameserver {
				return v1alpha1.Nameserver{Address: server.IP, Port: server.Port}
			}),
		}}, row.ID, row.Description)
	}
}
