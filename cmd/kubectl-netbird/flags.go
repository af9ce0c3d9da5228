package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

const jsonOutput = "json"

// globalFlags are those of every command.
type globalFlags struct {
	kube          *genericclioptions.ConfigFlags
	allNamespaces bool
	output        string
}

func bindGlobalFlags(root *cobra.Command) *globalFlags {
	global := &globalFlags{kube: genericclioptions.NewConfigFlags(true)}
	flags := root.PersistentFlags()
	global.kube.AddFlags(flags)
	flags.BoolVarP(&global.allNamespaces, "all-namespaces", "A", false, "Look at every namespace")
	flags.StringVarP(&global.output, "output", "o", "", "Print json instead of text (of YAML, for render)")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if global.output == "" || global.output == jsonOutput || global.output == "yaml" && cmd.Name() == "render" {
			return nil
		}
		return fmt.Errorf("--output %q is not supported: leave it out, or give json", global.output)
	}
	return global
}

// connect also returns the namespace of -n, or else of the context.
func (g *globalFlags) connect() (cluster client.Reader, namespace string, err error) {
	config, err := g.kube.ToRESTConfig()
	if err != nil {
		return nil, "", err
	}
	if namespace, _, err = g.kube.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, "", err
	}
	cluster, err = kube.Connect(config)
	return cluster, namespace, err
}

// explicitNamespace is empty unless -n was given without -A.
func (g *globalFlags) explicitNamespace() string {
	if g.allNamespaces {
		return ""
	}
	return *g.kube.Namespace
}

type report interface{ Print(*terminal.Page) }

func (g *globalFlags) print(cmd *cobra.Command, result report) error {
	if g.output == jsonOutput {
		return terminal.WriteJSON(cmd.OutOrStdout(), result)
	}
	var page terminal.Page
	result.Print(&page)
	_, err := io.WriteString(cmd.OutOrStdout(), page.String())
	return err
}

// bindNetBirdFlags returns what to call once the flags are parsed. The environment is no flag's default, which --help would print.
func bindNetBirdFlags(cmd *cobra.Command) func() remote.Options {
	var options remote.Options
	flags := cmd.Flags()
	flags.StringVar(&options.URL, "netbird-management-url", "", "NetBird's management server (default $"+remote.URLVariable+", else "+netbird.DefaultURL+")")
	flags.StringVar(&options.TokenFile, "netbird-api-key-file", "", "File with a NetBird token, instead of $"+remote.TokenVariable)
	flags.StringVar(&options.CAFile, "netbird-ca-file", "", "PEM file with the server's private CA")
	flags.StringVar(&options.Account, "netbird-account", "", "Id of the MSP tenant")
	return func() remote.Options {
		options.URL, options.Token = cmp.Or(options.URL, os.Getenv(remote.URLVariable)), os.Getenv(remote.TokenVariable)
		return options
	}
}
