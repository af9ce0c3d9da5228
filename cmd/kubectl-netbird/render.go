package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/render"
	"github.com/netbird-operator/netbird-operator/internal/settings"
)

func newRender(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "render -f FILE|DIR", Short: "Print the pods of routers, proxies, sidecars and egresses, without a cluster", Args: cobra.NoArgs,
		Example: "  kubectl netbird render -f overlays/prod", Annotations: withOutputs(yamlOutput),
	}
	files := bindFiles(cmd)
	operator := bindOperatorFlags(cmd, "netbird-client-image", "operator-image", "router-mode", "default-labels", "rootless-platform-uid")
	managementURL := cmd.Flags().String("netbird-management-url", netbird.DefaultURL, "The operator's management URL, which is not contacted")
	caFile := cmd.Flags().String("netbird-ca-file", "", "PEM file with the operator's private CA")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(files.paths) == 0 {
			return errors.New("give a file with -f, or -f - for standard input")
		}
		chosen, err := operator.Settings()
		if err := errors.Join(err, settings.SetServer(&chosen.Workload, *managementURL, *caFile)); err != nil {
			return err
		}
		set, err := files.read(cmd, files.paths)
		if err != nil {
			return err
		}
		list, warnings, err := render.Render(set, chosen.Workload, global.explicitNamespace())
		if err != nil {
			printRemarks(cmd, "warning:", warnings)
			return err
		}
		return global.printManifests(cmd, list, "warning:", warnings)
	}
	return cmd
}
