package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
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
		Use: "why [NAMESPACE/]SERVICE", Short: "Find the first broken link between a group and a Service",
		Example: "  kubectl netbird why shop/web --group devs --port 443",
	}
	group := cmd.Flags().String("group", "", "Name or id of the NetBird group (default any)")
	port := cmd.Flags().String("port", "", "Port, as 443, 53/udp or its name in the Service (default any of the Service's)")
	netbirdOptions := bindNetBirdFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || global.allNamespaces {
			return errors.New("why takes one Service, as NAME or NAMESPACE/NAME, and no -A")
		}
		cluster, namespace, err := global.connect()
		if err != nil {
			return err
		}
		service, serviceErr := why.ParseService(args[0], namespace)
		askedPort, portErr := why.ParsePort(*port)
		if err := errors.Join(serviceErr, portErr); err != nil {
			return err
		}
		var api *netbird.Client
		if options := netbirdOptions(); options.HasToken() {
			if api, err = options.Connect(cmd.Context(), cluster, service.Namespace); err != nil {
				return err
			}
		}
		result, err := why.Ask(cmd.Context(), cluster, api, why.Question{Service: service, Group: *group, Port: askedPort}, time.Now())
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
		Use: "preflight", Short: "List what would stop or change on moving from NetBird's operator (in every namespace, unless -n)", Args: cobra.NoArgs,
	}
	var plan preflight.Plan
	cmd.Flags().StringVar(&plan.ClusterName, "cluster-name", "", "The name that the cluster will have (default: the running operator's)")
	cmd.Flags().StringVar(&plan.ClusterDNS, "cluster-dns", "svc.cluster.local", "Suffix of the Services' DNS names. svc. is put before one that lacks it")
	verbatim := cmd.Flags().Bool("cluster-dns-verbatim", false, "Take --cluster-dns as it is, as the operator's flag of this name does")
	cmd.Flags().BoolVar(&plan.RestrictNamespaces, "restrict-namespaces", false, "Judge addresses as the operator's flag of this name does")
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
