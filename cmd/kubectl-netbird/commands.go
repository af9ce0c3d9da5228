package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/orphans"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preflight"
	"github.com/netbird-operator/netbird-operator/internal/plugin/status"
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
		question.Target, targetErr = why.ParseTarget(args[0], namespace)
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
		name := strings.TrimSpace(*clusterName)
		if name == "" {
			if name, err = orphans.ClusterName(cmd.Context(), cluster, namespace); err != nil {
				return err
			}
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
	var plan preflight.Plan
	cmd.Flags().StringVar(&plan.ClusterName, "cluster-name", "", "The name that the cluster will have (default: the running operator's)")
	cmd.Flags().StringVar(&plan.ClusterDNS, "cluster-dns", "svc.cluster.local", "Suffix of the Services' DNS names. svc. is put before one that lacks it")
	verbatim := cmd.Flags().Bool("cluster-dns-verbatim", false, "Take --cluster-dns as it is, as the operator's flag of this name does")
	cmd.Flags().BoolVar(&plan.RestrictNamespaces, "restrict-namespaces", false, "Judge addresses as the operator's flag of this name does")
	cmd.Flags().StringSliceVar(&plan.TrustedNamespaces, "trusted-namespaces", nil, "The operator's flag of this name, if you will set it")
	cmd.Flags().StringVar(&plan.DefaultRouter, "default-router", "", "The operator's flag of this name, if you will set it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		plan.ClusterName = strings.TrimSpace(plan.ClusterName)
		if plan.ClusterDNS, err = address.ServiceSuffix(plan.ClusterDNS, *verbatim); err != nil {
			return fmt.Errorf("--cluster-dns: %w", err)
		}
		cluster, _, err := global.connect()
		if err != nil {
			return err
		}
		result, err := preflight.Run(cmd.Context(), cluster, global.explicitNamespace(), plan)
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
