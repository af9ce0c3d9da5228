package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/orphans"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preflight"
	"github.com/netbird-operator/netbird-operator/internal/plugin/status"
	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
	"github.com/netbird-operator/netbird-operator/internal/plugin/why"
)

func newStatus(global *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show routers, their peers and resources, and who may reach them", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cluster, namespace, err := global.connect()
			if err != nil {
				return err
			}
			if global.allNamespaces {
				namespace = ""
			}
			result, err := status.Read(cmd.Context(), cluster, namespace, time.Now())
			if err != nil {
				return err
			}
			return global.print(cmd, result)
		},
	}
}

var verdictStatus = map[why.Verdict]error{why.Unreachable: foundBreak, why.ProbablyUnreachable: foundBreak, why.Unknown: inconclusive}

func newWhy(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "why [[KIND/]NAMESPACE/]NAME|ADDRESS|DNS-NAME", Short: "Find the first broken link on the way to a Service, an address, a proxy, a route or an egress",
		Example: "  kubectl netbird why shop/web --group devs --port 443\n  kubectl netbird why web.shop.prod.example.internal --person ana@example.com",
	}
	var question why.Question
	cmd.Flags().StringArrayVar(&question.Groups, "group", nil, "Name or id of a NetBird group; may be repeated (default any)")
	cmd.Flags().StringVar(&question.Peer, "peer", "", "Name, address or id of one peer. Needs a token")
	cmd.Flags().StringVar(&question.Person, "person", "", "E-mail address of a person, for each of their peers. Needs a token")
	port := cmd.Flags().String("port", "", "Port, as 443, 53/udp or its name in the Service (default any of the Service's)")
	netbirdOptions := bindNetBirdFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || global.allNamespaces {
			return errors.New("why takes one Service or other target, such as NAME, NAMESPACE/NAME or an address, and no -A")
		}
		cluster, namespace, err := global.connect()
		if err != nil {
			return err
		}
		var targetErr, portErr error
		question.Target, targetErr = target.Parse(args[0], namespace)
		question.Port, portErr = why.ParsePort(*port)
		if err := errors.Join(targetErr, portErr); err != nil {
			return err
		}
		var api *netbird.Client
		if options := netbirdOptions(); options.HasToken() {
			if api, err = options.Connect(cmd.Context(), cluster, cmp.Or(question.Target.Key.Namespace, namespace)); err != nil {
				return err
			}
		}
		result, err := why.Ask(cmd.Context(), cluster, api, question, namespace, time.Now())
		if err != nil {
			return err
		}
		return cmp.Or(global.print(cmd, result), verdictStatus[result.Verdict])
	}
	return cmd
}

func newOrphans(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "orphans", Short: "List this cluster's NetBird objects that have no Kubernetes object (in every namespace, unless -n)", Args: cobra.NoArgs,
	}
	clusterName := cmd.Flags().String("cluster-name", "", "The operator's --cluster-name (default: found in the cluster)")
	netbirdOptions := bindNetBirdFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, namespace, err := global.connect()
		if err != nil {
			return err
		}
		api, err := netbirdOptions().Connect(cmd.Context(), cluster, namespace)
		if err != nil {
			return err
		}
		name, _, err := orphans.FindOperators(cmd.Context(), cluster, namespace, *clusterName)
		if err != nil {
			return err
		}
		result, err := orphans.Find(cmd.Context(), cluster, api, name, global.explicitNamespace())
		if err != nil {
			return err
		}
		return global.print(cmd, result)
	}
	return cmd
}

func newPreflight(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "preflight", Short: "List what would stop or change on upgrading, or on moving from NetBird's operator (in every namespace, unless -n)", Args: cobra.NoArgs,
	}
	operator := bindOperatorFlags(cmd, "cluster-name", "cluster-dns", "cluster-dns-verbatim", "restrict-namespaces", "trusted-namespaces", "default-router")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, _, err := global.connect()
		if err != nil {
			return err
		}
		result, err := preflight.Run(cmd.Context(), cluster, global.explicitNamespace(), operator)
		if err != nil {
			return err
		}
		var outcome error
		if result.Count(preflight.Stops) > 0 {
			outcome = foundBreak
		} else if result.Count(preflight.Unchecked) > 0 {
			outcome = inconclusive
		}
		return cmp.Or(global.print(cmd, result), outcome)
	}
	return cmd
}
