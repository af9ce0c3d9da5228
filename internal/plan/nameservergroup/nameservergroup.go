// Package nameservergroup plans a NameserverGroup.
package nameservergroup

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

const noun = "nameserver group"

type planner struct {
	p      *plan.Planner
	object *v1alpha1.NameserverGroup
	// own are ours in NetBird, and row the one in use. It is blank if there is none.
	own []account.NameserverGroup
	row account.NameserverGroup
}

func planNameserverGroup(p *plan.Planner, object *v1alpha1.NameserverGroup) {
	n := &planner{p: p, object: object}
	var foreign error
	if n.own, foreign = adoption.OwnedRows(noun, p.View.NameserverGroups(), p.Owner, []string{object.Status.NameserverGroupID}); len(n.own) > 0 {
		n.row = n.own[0]
	}
	p.DependOnGroups()
	p.Remembered = &object.Status.Groups
	p.InUse = func() (_, written []string) { return nil, n.row.Groups }
	switch {
	case !p.View.IsKnown(account.NameserverGroups):
	case plan.IsDeleting(object):
		n.delete(n.own)
	case foreign != nil:
		p.ReportIfViewCurrent(foreign)
	case p.Input.Suspended:
		withdrawForbidden(p, n.row, nil)
	default:
		n.reconcile()
	}
}

func (n *planner) delete(rows []account.NameserverGroup) {
	for _, row := range rows {
		n.p.Write(account.Delete(row))
	}
}

func (n *planner) reconcile() {
	wanted, problems := n.wantedSettings()
	if n.p.ReportIfViewCurrent(problems); n.adopt(wanted, problems) {
		return
	}
	if min(len(wanted.Groups), len(wanted.Domains), len(wanted.Servers)) == 0 {
		// NetBird stores none without these, and a disabled one would keep its groups from being deleted.
		if n.delete(n.own); len(n.own) == 0 {
			n.object.Status.NameserverGroupID = ""
		}
		return
	}
	if taken := n.checkNameFree(wanted.Name); taken != nil {
		if n.p.ReportIfViewCurrent(taken); n.row.ID == "" {
			return
		}
		wanted.Name = n.row.Name
	}
	n.delete(n.own[min(1, len(n.own)):])
	if n.object.Status.NameserverGroupID = n.row.ID; !n.row.Equal(wanted) {
		n.p.Write(account.Save(n.row, n.row.With(wanted)))
		return
	}
	n.p.Succeed(v1alpha1.ReasonReconciled, "the lookups for %s go to %s", problem.Summarize(wanted.Domains, ", "),
		strings.Join(plan.Each(wanted.Servers, func(server netbird.Nameserver) string { return server.IP }), ", "))
	n.p.Part("reach", func() { warnOfUnreachable(n.p, wanted) })
}

// wantedSettings leaves out what is wrong, missing or not permitted, and returns a problem for each.
func (n *planner) wantedSettings() (netbird.NameserverSettings, error) {
	spec := n.object.Spec
	groups, unresolved := groupref.ResolveAll(n.p, spec.DistributionGroups, plan.AsAudience)
	domains, refusedDomains := n.permittedDomains()
	servers, invalidServers := ParseServers(spec.Servers)
	return netbird.NameserverSettings{
		Name: cmp.Or(spec.Name, DefaultName(n.p.Owner)), Description: account.Marker{Owner: n.p.Owner, Part: "nameservers"}.String(), Enabled: true,
		Groups: groupref.KeepUnlisted(n.p, groups, n.row.Groups, unresolved), Domains: domains, Servers: servers, SearchDomains: spec.SearchDomains,
	}, errors.Join(refusedDomains, invalidServers, unresolved)
}

// DefaultName fits NetBird's limit, and is unique in the account.
func DefaultName(owner account.Owner) string {
	suffix := "-" + digest.Of(owner)[:8]
	return owner.Name[:min(len(owner.Name), netbird.MaxNameserverGroupName-len(suffix))] + suffix
}

func (n *planner) permittedDomains() (domains []string, problems error) {
	for i, text := range n.object.Spec.Domains {
		domain, err := parseDomain(text)
		if err != nil {
			problems = errors.Join(problems, plan.Invalid(fmt.Sprintf("spec.domains[%d]", i), err))
			continue
		}
		refusal := checkDomain(n.p.Allowed, domain)
		if problems = errors.Join(problems, refusal); refusal == nil || tenancy.IsAbsent(refusal) && n.row.Enabled && slices.Contains(n.row.Domains, domain) {
			domains = append(domains, domain)
		}
		if tenancy.IsAbsent(refusal) && slices.Contains(n.row.Domains, domain) {
			// Or it could send a domain that it only still has to other servers.
			n.p.Input.RevokeOnly = true
		}
	}
	return plan.Sorted(domains), problems
}

func parseDomain(text string) (string, error) {
	switch parsed, err := address.Parse(text); {
	case err != nil:
		return "", err
	case !parsed.IsDomain():
		return "", fmt.Errorf("%q is an IP, not a domain. A server's address goes in spec.servers", text)
	case !parsed.IsHost():
		return "", fmt.Errorf("a domain has every name under it, so write %s", strings.TrimPrefix(parsed.String(), "*."))
	default:
		return parsed.String(), nil
	}
}

// ParseServers leaves out those that are invalid.
func ParseServers(specs []v1alpha1.Nameserver) (servers []netbird.Nameserver, problems error) {
	const dnsPort = 53
	for i, spec := range specs {
		ip, err := netip.ParseAddr(strings.TrimSpace(spec.Address))
		if err != nil || ip.Zone() != "" || ip.IsUnspecified() {
			problems = errors.Join(problems, problem.Invalid(fmt.Sprintf("spec.servers[%d].address", i), "%q is not the IP of a server. NetBird takes no name, and a port goes in port", spec.Address))
			continue
		}
		if server := (netbird.Nameserver{IP: ip.Unmap().String(), Type: netbird.NameserverUDP, Port: cmp.Or(spec.Port, dnsPort)}); !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	return servers, problems
}

func (n *planner) checkNameFree(name string) error {
	for _, other := range n.p.View.NameserverGroups().Find(account.Named(name)) {
		if other.ID != n.row.ID {
			return problem.Stalled(v1alpha1.ReasonNameConflict, "NetBird already has a %s named %q (%s)", noun, name, other.ID).
				WithFix("Set another spec.name, or take that one over with the annotation %s", v1alpha1.AdoptAnnotation)
		}
	}
	return nil
}

// adopt marks the one that the annotation names, once the whole spec can be carried out. Stop says that nothing else may be done in this plan.
func (n *planner) adopt(wanted netbird.NameserverSettings, problems error) (stop bool) {
	pending, obstacle := adoption.Request[account.NameserverGroup]{
		Noun: noun, Collection: account.NameserverGroups, Rows: n.p.View.NameserverGroups(), Own: n.own, Adopted: &n.object.Status.AdoptedIDs,
	}.Pending(n.p, adoption.IDs(n.object))
	switch {
	case obstacle != nil:
	case len(pending) == 0:
		return false
	case len(n.own)+len(pending) > 1:
		obstacle = adoption.Surplus(noun, pending[len(pending)-1].ID, "a NameserverGroup has only one")
	case problems != nil:
		obstacle = adoption.Waiting(noun, pending[0].ID, "the spec can be carried out")
	default:
		settings := pending[0].NameserverSettings
		settings.Description = wanted.Description
		adoption.Adopt(n.p, account.Save(pending[0], pending[0].With(settings)))
		return true
	}
	adoption.Hold(n.p, obstacle)
	return len(n.own) == 0
}
