package account

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type NameserverGroup struct {
	netbird.NameserverGroup
	Marker Marker
}

func newNameserverGroup(n netbird.NameserverGroup) NameserverGroup {
	return NameserverGroup{n, markerOf(n.Description)}
}

func (n NameserverGroup) queries() []Query { return append(n.Marker.ownerQueries(), Named(n.Name)) }

func (n NameserverGroup) OwnerMarker() Marker { return n.Marker }

func (n NameserverGroup) With(settings netbird.NameserverSettings) NameserverGroup {
	return newNameserverGroup(netbird.NameserverGroup{ID: n.ID, NameserverSettings: settings})
}

func (n NameserverGroup) WithCurrentMarker() (next NameserverGroup, differs bool) {
	n.Description = n.Marker.replaceIn(n.Description)
	return n.With(n.NameserverSettings), n.Marker.HasPreviousName()
}

func (s *Snapshot) NameserverGroups() View[NameserverGroup] {
	return viewOf(s, NameserverGroups, s.session.account.nameserverGroups)
}

// keepsLookups is false if a server goes too, since its address may soon be someone else's.
func keepsLookups(before, after NameserverGroup) bool {
	return after.Enabled && (after.Primary || !before.Primary) && before.Groups.Within(after.Groups) &&
		netbird.IDs(before.Domains).Within(after.Domains) && len(keptServers(before, after)) == len(before.Servers)
}

func keptServers(before, after NameserverGroup) []netbird.Nameserver {
	return slices.DeleteFunc(slices.Clone(before.Servers), func(server netbird.Nameserver) bool { return !slices.Contains(after.Servers, server) })
}

// narrowNameserverGroup disables one that would have no group, domain or server left, which NetBird does not allow.
func narrowNameserverGroup(before, after NameserverGroup) NameserverGroup {
	settings := before.NameserverSettings
	groups, domains, servers := before.Groups.Common(after.Groups), netbird.IDs(before.Domains).Common(after.Domains), keptServers(before, after)
	if settings.Enabled = after.Enabled && before.Enabled && min(len(groups), len(domains), len(servers)) > 0; settings.Enabled {
		settings.Groups, settings.Domains, settings.Servers = groups, domains, servers
	}
	return before.With(settings)
}

func nameserverFields(row NameserverGroup, names func([]string) string) []field {
	var servers []string
	for _, server := range row.Servers {
		servers = append(servers, net.JoinHostPort(server.IP, strconv.Itoa(int(server.Port))))
	}
	return []field{
		{"enabled", strconv.FormatBool(row.Enabled)}, {"distribution groups", names(row.Groups)}, {"domains", listed(row.Domains)},
		{"servers", "[" + strings.Join(servers, ", ") + "]"}, {"primary", strconv.FormatBool(row.Primary)}, {"search domains", strconv.FormatBool(row.SearchDomains)},
		{"name", strconv.Quote(row.Name)}, {"description", strconv.Quote(row.Description)},
	}
}
