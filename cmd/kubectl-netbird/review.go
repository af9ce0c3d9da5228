package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/netbird-operator/netbird-operator/internal/plugin/diff"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/lint"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

const (
	markdownOutput = "markdown"
	githubOutput   = "github"
)

func newDiff(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff -f DIR [--from DIR]", Short: "Show who would gain or lose access, and what else would change", Args: cobra.NoArgs,
		Example: "  kubectl netbird diff -f manifests/\n  kubectl netbird diff --from main/ -f branch/ -o markdown", Annotations: withOutputs(markdownOutput),
	}
	files := bindFiles(cmd)
	from := cmd.Flags().StringArray("from", nil, "Manifests to compare with, instead of the cluster and NetBird; may be repeated")
	prune := cmd.Flags().Bool("prune", true, "Without --from: count as deleted what the input's namespaces have and the input lacks")
	operator, netbirdOptions := bindOperatorFlags(cmd, "cluster-name"), bindNetBirdFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var result diff.Report
		if len(*from) > 0 {
			result, err = diffFiles(cmd, operator, *from, files, global.explicitNamespace())
		} else {
			result, err = diffLive(cmd, global, operator, netbirdOptions(), files, *prune)
		}
		switch {
		case err != nil:
		case global.output == markdownOutput:
			err = result.WriteMarkdown(cmd.OutOrStdout())
		default:
			err = global.print(cmd, result)
		}
		if err == nil && result.Changed {
			return foundChange
		}
		return err
	}
	return cmd
}

func diffFiles(cmd *cobra.Command, operator *kube.Flags, from []string, files *fileFlags, namespace string) (diff.Report, error) {
	if slices.Contains(from, "-") && slices.Contains(files.paths, "-") {
		return diff.Report{}, errors.New("standard input can be read only once: give --from or -f a file")
	}
	empty, settingsErr := offlinePreviews(operator)
	// A side may be an empty folder, before the first commit or after the last deletion.
	before, beforeErr := files.readInput(cmd, from, namespace, true)
	after, afterErr := files.readInput(cmd, files.paths, namespace, true)
	if err := cmp.Or(settingsErr, beforeErr, afterErr); err != nil {
		return diff.Report{}, err
	}
	if before.Documents+after.Documents == 0 && after.Err() == nil && !before.Mentions() && !after.Mentions() {
		return diff.Report{}, errors.New("there is no Kubernetes object on either side")
	}
	return diff.Files(empty, before, after)
}

func diffLive(cmd *cobra.Command, global *globalFlags, operator *kube.Flags, options remote.Options, files *fileFlags, prune bool) (diff.Report, error) {
	if !options.HasToken() {
		return diff.Report{}, errors.New("give --from to compare with other manifests, or a token in " + remote.TokenVariable + " to compare with NetBird")
	}
	cluster, namespace, err := global.connect()
	if err != nil {
		return diff.Report{}, err
	}
	in, err := files.readInput(cmd, files.paths, namespace, false)
	if err := cmp.Or(err, in.Err()); err != nil {
		return diff.Report{}, err
	}
	p, err := livePreview(cmd.Context(), operator, cluster, options, append([]string{namespace}, diff.Namespaces(in.Objects)...)...)
	if err != nil {
		return diff.Report{}, err
	}
	return diff.Live(cmd.Context(), cluster, p, in, prune)
}

func newLint(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "lint -f DIR", Short: "Find what the API server or the operator would refuse or warn about, without a cluster", Args: cobra.NoArgs,
		Example: "  helm template shop ./chart | kubectl netbird lint -f - -f platform/", Annotations: withOutputs(githubOutput),
	}
	files, operator := bindFiles(cmd), bindOperatorFlags(cmd, "cluster-name")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		empty, settingsErr := offlinePreviews(operator)
		in, err := files.readInput(cmd, files.paths, global.explicitNamespace(), false)
		if err := errors.Join(settingsErr, err); err != nil {
			return err
		}
		result, err := lint.Run(empty, in)
		switch {
		case err != nil:
		case global.output == githubOutput:
			err = result.WriteGitHub(cmd.OutOrStdout())
		default:
			err = global.print(cmd, result)
		}
		if err == nil && len(result.Findings) > 0 {
			return foundBreak
		}
		return err
	}
	return cmd
}
