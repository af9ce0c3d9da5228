package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/plugin/repository"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

const (
	jsonOutput = "json"
	yamlOutput = "yaml"

	outputsKey = "outputs"
)

func withOutputs(formats ...string) map[string]string {
	return map[string]string{outputsKey: strings.Join(formats, " ")}
}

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
	flags.StringVarP(&global.output, "output", "o", "", "Print json instead of text or YAML. diff also has markdown, lint github, and access csv and mermaid")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		formats := append([]string{jsonOutput}, strings.Fields(cmd.Annotations[outputsKey])...)
		if global.output == "" || slices.Contains(formats, global.output) {
			return nil
		}
		return fmt.Errorf("--output %q is not supported: leave it out, or give %s", global.output, strings.Join(formats, " or "))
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

// connectToNetBird needs the cluster only to check the default server.
func (g *globalFlags) connectToNetBird(ctx context.Context, options remote.Options) (*netbird.Client, error) {
	if options.URL != "" || !options.HasToken() {
		return options.Connect(ctx, nil, "")
	}
	cluster, namespace, err := g.connect()
	if err == nil {
		return options.Connect(ctx, cluster, namespace)
	}
	return nil, fmt.Errorf("give --netbird-management-url, or a cluster that shows which NetBird server it uses: %w", err)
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

// printManifests puts the remarks on standard error, so that the output can be applied.
func (g *globalFlags) printManifests(cmd *cobra.Command, list manifests.List, label string, remarks []string) error {
	printRemarks(cmd, label, remarks)
	if g.output == jsonOutput {
		return terminal.WriteJSON(cmd.OutOrStdout(), list)
	}
	return list.WriteYAML(cmd.OutOrStdout())
}

func printRemarks(cmd *cobra.Command, label string, remarks []string) {
	for _, remark := range remarks {
		cmd.PrintErrln(label, terminal.Escape(remark))
	}
}

// fileFlags say which manifests to read.
type fileFlags struct{ paths, exclude []string }

func bindFiles(cmd *cobra.Command) *fileFlags {
	files := &fileFlags{}
	cmd.Flags().StringArrayVarP(&files.paths, "filename", "f", nil, "File or folder with manifests or a kustomization, or - for standard input; may be repeated")
	cmd.Flags().StringArrayVar(&files.exclude, "exclude", nil, "Path or pattern to leave out, such as vendor or apps/*/tests; may be repeated")
	return files
}

func (f *fileFlags) read(cmd *cobra.Command, paths []string) (manifests.Set, error) {
	return repository.Read(repository.Options{Paths: paths, Exclude: f.exclude, Stdin: cmd.InOrStdin()})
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
