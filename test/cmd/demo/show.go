package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

func (s *stage) show(ctx context.Context) error {
	objects, err := s.cluster.Kubectl(ctx, "get", "netbird,deployments,poddisruptionbudgets,pods", "--all-namespaces")
	if err != nil {
		return err
	}
	heading("In Kubernetes")
	fmt.Print(objects)

	snapshot, err := s.netbird.Snapshot(ctx)
	if err != nil {
		return err
	}
	// In the canonical form, references are names.
	account := snapshot.Canonical()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	heading("In NetBird (simulated)")
	writeAccount(table, account)
	if err := table.Flush(); err != nil {
		return err
	}
	heading("Who may reach what, by NetBird's policies")
	writeAccess(table, account)
	return table.Flush()
}

func writeAccount(w io.Writer, account netbirdserver.Account) {
	for _, network := range account.Networks {
		fmt.Fprintf(w, "network\t%s\t%d routing peers\n", network.Name, network.RoutingPeersCount)
	}
	for _, peer := range account.Peers {
		fmt.Fprintf(w, "peer\t%s\tconnected: %t\n", peer.Name, peer.Connected)
	}
	for _, group := range account.Groups {
		fmt.Fprintf(w, "group\t%s\t%d peers\n", group.Name, len(group.Peers))
	}
	for _, key := range account.SetupKeys {
		fmt.Fprintf(w, "setup key\t%s\t%s\n", key.Name, key.State)
	}
	for _, resource := range account.Resources {
		fmt.Fprintf(w, "resource\t%s\t%s in network %s\n", resource.Name, resource.Address, resource.NetworkID)
	}
	for _, zone := range account.Zones {
		fmt.Fprintf(w, "zone\t%s\tfor %s\n", zone.Domain, strings.Join(zone.DistributionGroups, ", "))
		for _, record := range zone.Records {
			fmt.Fprintf(w, "record\t%s\t%s %s\n", record.Name, record.Type, record.Content)
		}
	}
	for _, policy := range account.Policies {
		fmt.Fprintf(w, "policy\t%s\tenabled: %t\n", policy.Name, policy.Enabled)
	}
}

func writeAccess(w io.Writer, account netbirdserver.Account) {
	fmt.Fprintln(w, "GROUP\tMAY REACH\tON\tBY POLICY")
	for _, policy := range account.Policies {
		for _, rule := range policy.Rules {
			if !policy.Enabled || !rule.Enabled || rule.Action != "accept" {
				continue
			}
			for _, destination := range destinations(account, rule) {
				fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", strings.Join(rule.Sources, ", "), destination, ports(rule), policy.Name)
			}
		}
	}
}

func destinations(account netbirdserver.Account, rule netbirdserver.Rule) (reached []string) {
	for _, group := range rule.Destinations {
		reached = append(reached, "peers in "+group)
	}
	for _, resource := range account.Resources {
		named := rule.DestinationResource != nil && rule.DestinationResource.ID == resource.Name
		grouped := slices.ContainsFunc(resource.Groups, func(group string) bool { return slices.Contains(rule.Destinations, group) })
		if resource.Enabled && (named || grouped) {
			reached = append(reached, strings.Join(namesAndAddress(account, resource), ", "))
		}
	}
	return reached
}

func namesAndAddress(account netbirdserver.Account, resource netbirdserver.Resource) (names []string) {
	host, _, _ := strings.Cut(resource.Address, "/")
	for _, zone := range account.Zones {
		for _, record := range zone.Records {
			if record.Content == host {
				names = append(names, record.Name)
			}
		}
	}
	return append(names, resource.Address)
}

func ports(rule netbirdserver.Rule) string {
	numbers := slices.Clone(rule.Ports)
	for _, span := range rule.PortRanges {
		if span.Start == span.End {
			numbers = append(numbers, fmt.Sprint(span.Start))
		} else {
			numbers = append(numbers, fmt.Sprintf("%d-%d", span.Start, span.End))
		}
	}
	return strings.TrimSpace(rule.Protocol + " " + strings.Join(numbers, ", "))
}
