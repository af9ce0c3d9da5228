package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
	"github.com/netbird-operator/netbird-operator/internal/plugin/grant"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
)

const (
	csvOutput     = "csv"
	mermaidOutput = "mermaid"
)

func newAccess(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "access [-A]", Short: "List who reaches what, on which ports, until when and by which policy", Args: cobra.NoArgs,
		Example: "  kubectl netbird access -A --group contractors\n  kubectl netbird access -A -o csv > access.csv", Annotations: withOutputs(csvOutput, mermaidOutput),
	}
	var filter audit.Filter
	cmd.Flags().StringArrayVar(&filter.Groups, "group", nil, "Only what this NetBird group reaches; may be repeated")
	cmd.Flags().StringVar(&filter.Person, "person", "", "Only what the person with this e-mail address reaches")
	cmd.Flags().StringVar(&filter.Target, "target", "", "Only who reaches this target, in any way. It is written as for why")
	operator, netbirdOptions := bindOperatorFlags(cmd, "cluster-name"), bindNetBirdFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options := netbirdOptions()
		if filter.Person != "" && !options.HasToken() {
			return errors.New("--person needs a NetBird token: set " + remote.TokenVariable + " or give --netbird-api-key-file")
		}
		cluster, namespace, err := global.connect()
		if err != nil {
			return err
		}
		namespaces := []string{namespace}
		if asked, err := target.Parse(filter.Target, namespace); err == nil && !asked.IsHost() {
			namespaces = append(namespaces, asked.Key.Namespace)
		}
		p, err := livePreview(cmd.Context(), operator, cluster, options, namespaces...)
		if err != nil {
			return err
		}
		filter.Namespace, filter.AllNamespaces = namespace, global.allNamespaces
		result, err := filter.Apply(p)
		if err != nil {
			return err
		}
		if printRemarks(cmd, "note:", p.Assumptions); result.More > 0 && global.output != "" {
			printRemarks(cmd, "note:", []string{result.MoreNote()})
		}
		switch global.output {
		case csvOutput:
			return result.WriteCSV(cmd.OutOrStdout())
		case mermaidOutput:
			return result.WriteMermaid(cmd.OutOrStdout())
		default:
			return global.print(cmd, result)
		}
	}
	return cmd
}

func newGrant(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "grant [NAMESPACE/]SERVICE {--person EMAIL | --group GROUP} --for DURATION", Short: "Print an AccessPolicy for temporary access to a Service",
		Example: "  kubectl netbird grant shop/db --person ada@example.com --for 2h | kubectl apply -f -", Annotations: withOutputs(yamlOutput),
	}
	var request grant.Request
	cmd.Flags().StringArrayVar(&request.Groups, "group", nil, "Name of the NetBird group that gets access; may be repeated")
	cmd.Flags().StringArrayVar(&request.People, "person", nil, "E-mail address of the NetBird user whose devices get access; may be repeated")
	cmd.Flags().StringSliceVar(&request.Ports, "port", nil, "Ports, as 443, 53/udp, 8000-8100 or names in the Service (default: the Service's)")
	length := cmd.Flags().String("for", "", "How long from now, such as 30m, 2h or 7d")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || global.allNamespaces {
			return errors.New("grant takes one Service, as NAME or NAMESPACE/NAME, and no -A")
		}
		duration, err := grant.ParseDuration(*length)
		if err != nil {
			return fmt.Errorf("--for: %w", err)
		}
		request.Until = time.Now().Add(duration)
		policy, err := runGrant(cmd.Context(), global, args[0], request)
		if err != nil {
			return err
		}
		return global.printManifests(cmd, policy.List(), "note:", policy.Notes())
	}
	return cmd
}

// runGrant does without a cluster only where there is none, and the ports are given.
func runGrant(ctx context.Context, global *globalFlags, target string, request grant.Request) (*draft.Draft, error) {
	// Without a kubeconfig, client-go would try localhost.
	config, err := global.kube.ToRawKubeConfigLoader().RawConfig()
	if err == nil && len(config.Clusters) == 0 && *global.kube.APIServer == "" && len(request.Ports) > 0 {
		if request.Service, err = grant.ParseService(target, cmp.Or(global.explicitNamespace(), "default")); err != nil {
			return nil, err
		}
		return grant.Policy(request, nil, nil)
	}
	cluster, namespace, err := global.connect()
	if err != nil {
		return nil, err
	}
	if request.Service, err = grant.ParseService(target, namespace); err != nil {
		return nil, err
	}
	service, err := kube.Get[*corev1.Service](ctx, cluster, request.Service)
	if err != nil {
		return nil, fmt.Errorf("%w. Without a kubeconfig, give --port", err)
	}
	if service == nil {
		return nil, fmt.Errorf("there is no Service %s", request.Service)
	}
	resources, err := kube.List[*v1alpha1.NetworkResource](ctx, cluster, client.InNamespace(service.Namespace))
	if err != nil {
		return nil, err
	}
	return grant.Policy(request, service, resources)
}
