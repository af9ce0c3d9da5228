package plans_test

import (
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// laptop judges the account by its effect, with code that the operator does not share.
func (f *fixture) laptop(groups ...string) reach.Laptop {
	return reach.LaptopIn(f.reachAccount(), groups...)
}

func (f *fixture) reachAccount() (whole netbirdserver.Account) {
	for _, group := range f.remote.Groups {
		whole.Groups = append(whole.Groups, netbirdserver.Group{ID: group.ID, Name: group.Name})
	}
	for _, check := range f.remote.PostureChecks {
		whole.PostureChecks = append(whole.PostureChecks, netbirdserver.PostureCheck{ID: check.ID, Name: check.Name})
	}
	for _, peer := range f.remote.Peers {
		whole.Peers = append(whole.Peers, netbirdserver.Peer{ID: peer.ID, Connected: peer.Connected, Groups: netbirdserver.IDs(peer.Groups)})
	}
	for _, network := range f.remote.Networks {
		for _, id := range network.Routers {
			entry := row(f.remote.Routers, id)
			whole.Routers = append(whole.Routers, netbirdserver.Router{NetworkID: network.ID, Enabled: entry.Enabled, PeerGroups: netbirdserver.IDs(entry.PeerGroups)})
		}
		for _, id := range network.Resources {
			resource := row(f.remote.Resources, id)
			whole.Resources = append(whole.Resources, netbirdserver.Resource{
				ID: id, NetworkID: network.ID, Address: resource.Address, Enabled: resource.Enabled, Groups: netbirdserver.IDs(resource.Groups),
			})
		}
	}
	for _, zone := range f.remote.Zones {
		served := netbirdserver.Zone{Domain: zone.Domain, Enabled: zone.Enabled, DistributionGroups: netbirdserver.IDs(zone.DistributionGroups)}
		for _, record := range zone.Records {
			served.Records = append(served.Records, netbirdserver.Record{Name: record.Name, Type: record.Type, Content: record.Content})
		}
		whole.Zones = append(whole.Zones, served)
	}
	for _, policy := range f.remote.Policies {
		whole.Policies = append(whole.Policies, netbirdserver.Policy{
			Enabled: policy.Enabled, SourcePostureChecks: netbirdserver.IDs(policy.PostureChecks), Rules: reachRules(policy.Rules),
		})
	}
	return whole
}

func reachRules(rules []netbird.Rule) (converted []netbirdserver.Rule) {
	for _, rule := range rules {
		next := netbirdserver.Rule{
			Enabled: rule.Enabled, Action: rule.Action, Bidirectional: rule.Bidirectional, Protocol: rule.Protocol, Ports: rule.Ports,
			Sources: netbirdserver.IDs(rule.Sources), Destinations: netbirdserver.IDs(rule.Destinations),
		}
		for _, span := range rule.PortRanges {
			next.PortRanges = append(next.PortRanges, netbirdserver.PortRange{Start: int(span.Start), End: int(span.End)})
		}
		if rule.DestinationResource != nil {
			next.DestinationResource = &netbirdserver.ResourceRef{ID: rule.DestinationResource.ID}
		}
		converted = append(converted, next)
	}
	return converted
}
