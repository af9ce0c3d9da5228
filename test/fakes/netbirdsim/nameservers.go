package netbirdsim

import (
	"net/netip"
	"strings"
	"unicode/utf8"
)

type nameserverGroup struct {
	ID                   string       `json:"id"`
	Name                 string       `json:"name"`
	Description          string       `json:"description"`
	Nameservers          []nameserver `json:"nameservers"`
	Enabled              bool         `json:"enabled"`
	Groups               []string     `json:"groups"`
	Primary              bool         `json:"primary"`
	Domains              []string     `json:"domains"`
	SearchDomainsEnabled bool         `json:"search_domains_enabled"`
}

type nameserver struct {
	IP   string `json:"ip"`
	Type string `json:"ns_type"`
	Port int    `json:"port"`
}

func (g nameserverGroup) check() *refusal {
	for _, server := range g.Nameservers {
		if _, err := netip.ParseAddr(server.IP); err != nil || server.Type != "udp" {
			return invalid("invalid NS servers format")
		}
	}
	switch length := utf8.RuneCountInString(g.Name); {
	case g.Primary && len(g.Domains) > 0:
		return invalid("nameserver group primary status is true and domains are not empty, you should set either primary or domain")
	case !g.Primary && len(g.Domains) == 0:
		return invalid("nameserver group primary status is false and domains are empty, it should be primary or have at least one domain")
	case len(g.Nameservers) < 1 || len(g.Nameservers) > 3:
		return invalid("the list of nameservers should be 1 or 3, got %d", len(g.Nameservers))
	case length < 1 || length > 40:
		return invalid("nameserver group name should be between 1 and 40")
	case len(g.Groups) == 0:
		return invalid("the list of group IDs should not be empty")
	}
	for _, domain := range g.Domains {
		if strings.HasPrefix(domain, "*.") {
			return invalid("nameserver group got an invalid domain: %s %q", domain, "wildcards not allowed")
		}
	}
	return nil
}

func (a *account) storeNameserverGroup(g nameserverGroup) *refusal {
	if refused := g.check(); refused != nil {
		return refused
	}
	if id, missing := a.missingGroup(g.Groups); missing {
		return invalid("group id %s not found", id)
	}
	for other := range a.nameserverGroups.all() {
		if other.Name == g.Name && other.ID != g.ID {
			return invalid("nameserver group with name %s already exist", g.Name)
		}
	}
	a.nameserverGroups.put(g.ID, g)
	return nil
}

func (a *account) listNameserverGroups(*call) ([]nameserverGroup, *refusal) {
	return a.nameserverGroups.rows(), nil
}

func (a *account) getNameserverGroup(c *call) (nameserverGroup, *refusal) {
	return a.nameserverGroups.find("nameserver group", c.id())
}

func (a *account) createNameserverGroup(_ *call, g nameserverGroup) (nameserverGroup, *refusal) {
	g.ID = newID()
	return g, a.storeNameserverGroup(g)
}

func (a *account) updateNameserverGroup(c *call, g nameserverGroup) (nameserverGroup, *refusal) {
	if _, refused := a.getNameserverGroup(c); refused != nil {
		return g, refused
	}
	g.ID = c.id()
	return g, a.storeNameserverGroup(g)
}

func (a *account) deleteNameserverGroup(c *call) (deleted, *refusal) {
	_, refused := a.getNameserverGroup(c)
	a.nameserverGroups.remove(c.id())
	return deleted{}, refused
}
