package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/render"
)

// podFlags are the operator's flags that shape pods, under the same names.
type podFlags struct {
	managementURL, image, operatorImage, mode, caFile, labels string
	platformUID                                               bool
}

func (f *podFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.managementURL, "netbird-management-url", netbird.DefaultURL, "The operator's management URL, which is not contacted")
	flags.StringVar(&f.image, "netbird-client-image", workload.DefaultImage, "The operator's default image for routing pods")
	flags.StringVar(&f.operatorImage, "operator-image", workload.DefaultOperatorImage, "The operator's own image, which proxy and egress pods run")
	flags.StringVar(&f.mode, "router-mode", string(v1alpha1.RouterModePrivileged), "The operator's default mode: Privileged, NetAdmin or Rootless")
	flags.StringVar(&f.caFile, "netbird-ca-file", "", "PEM file with the operator's private CA")
	flags.StringVar(&f.labels, "default-labels", "", "The operator's labels for every object, as k=v,k=v")
	flags.BoolVar(&f.platformUID, "rootless-platform-uid", false, "Leave the uid of Rootless pods to the platform")
}

func (f *podFlags) settings() (workload.Settings, error) {
	settings := workload.Settings{Image: f.image, OperatorImage: f.operatorImage, Mode: v1alpha1.RouterMode(f.mode), PlatformUID: f.platformUID}
	base, err := netbird.ParseURL(f.managementURL)
	if err != nil {
		return settings, fmt.Errorf("--netbird-management-url: %w", err)
	}
	settings.ManagementURL = base.String()
	if err := render.CheckMode(settings.Mode); err != nil {
		return settings, fmt.Errorf("--router-mode: %w", err)
	}
	if settings.DefaultLabels, err = labels.ConvertSelectorToLabelsMap(strings.Join(tenancy.SplitList(f.labels), ",")); err != nil {
		return settings, fmt.Errorf("--default-labels: %w", err)
	}
	if f.caFile != "" {
		if settings.CA, err = netbird.ReadCA(f.caFile); err != nil {
			return settings, fmt.Errorf("--netbird-ca-file: %w", err)
		}
	}
	return settings, nil
}

func newRender(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "render -f FILE", Short: "Print the pods of routers, proxies, sidecars and egresses, without a cluster", Args: cobra.NoArgs,
		Example: "  kustomize build overlays/prod | kubectl netbird render -f -", Annotations: withOutputs(yamlOutput),
	}
	paths := bindFiles(cmd)
	var pods podFlags
	pods.bind(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*paths) == 0 {
			return errors.New("give a file with -f, or -f - for standard input")
		}
		settings, err := pods.settings()
		if err != nil {
			return err
		}
		files, err := manifests.ReadFiles(*paths, cmd.InOrStdin())
		if err != nil {
			return err
		}
		list, warnings, err := render.Render(files, settings, global.explicitNamespace())
		if err != nil {
			return err
		}
		return global.printManifests(cmd, list, "warning:", warnings)
	}
	return cmd
}
