package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/orphans"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

func bindOperatorFlags(cmd *cobra.Command, shown ...string) *kube.Flags {
	flags := kube.NewFlags(shown...)
	cmd.Flags().AddFlagSet(flags.FlagSet)
	return flags
}

// offlinePreviews need no cluster. The name shows only in what NetBird's objects are called.
func offlinePreviews(flags *kube.Flags) (func() *preview.Preview, error) {
	chosen, err := flags.Settings()
	chosen.ClusterName = cmp.Or(chosen.ClusterName, "cluster")
	// Where the docs install the operator, whose own namespace is trusted.
	chosen.TrustedNamespaces = append(chosen.TrustedNamespaces, "netbird")
	return func() *preview.Preview { return preview.Offline(chosen, time.Now()) }, err
}

// fillFlags completes the flags with those of the running operator, and returns a note if it has to do without.
func fillFlags(ctx context.Context, flags *kube.Flags, cluster client.Reader, namespace string) (notes []string, err error) {
	name, operators, err := orphans.FindOperators(ctx, cluster, namespace, flags.ClusterName())
	if err := cmp.Or(err, flags.Set("cluster-name", name)); err != nil {
		return nil, err
	}
	// Of several, one may be a tenant's imitation.
	if len(operators) != 1 {
		return []string{fmt.Sprintf("no one Deployment that you may read runs the operator of %q, so the flags that you did not give have their defaults", name)}, nil
	}
	return nil, flags.Fill(operators[0])
}

// livePreview reads the cluster and, with a token, the account. Without one, the account is what the cluster declares.
func livePreview(ctx context.Context, flags *kube.Flags, reader client.Reader, options remote.Options, namespaces ...string) (p *preview.Preview, err error) {
	notes, err := fillFlags(ctx, flags, reader, namespaces[0])
	if err != nil {
		return nil, err
	}
	chosen, err := flags.Settings()
	if err != nil {
		return nil, err
	}
	cluster, err := preview.ReadCluster(ctx, reader, namespaces...)
	if err != nil {
		return nil, err
	}
	if len(cluster.Unread) > 0 {
		notes = append(notes, "you may not list objects in the whole cluster, so those of other namespaces are not counted")
	}
	if !options.HasToken() {
		p, err = preview.Declaring(cluster, chosen, time.Now())
	} else if api, connectErr := options.Connect(ctx, reader, namespaces[0]); connectErr != nil {
		return nil, connectErr
	} else {
		p, err = preview.Live(ctx, cluster, api, chosen)
	}
	if err != nil {
		return nil, err
	}
	p.Assumptions = append(p.Assumptions, notes...)
	return p, nil
}

// readInput refuses one without any object, which is what a failed helm template leaves in a pipe. With mayBeEmpty, it refuses only such a pipe.
func (f *fileFlags) readInput(cmd *cobra.Command, paths []string, namespace string, mayBeEmpty bool) (input.Input, error) {
	if len(paths) == 0 {
		return input.Input{}, errors.New("give a file or a folder with -f, or -f - for standard input")
	}
	set, err := f.read(cmd, paths)
	switch in := input.Read(set, namespace); {
	case err != nil, in.Documents+len(in.Mistakes) > 0, in.Mentions():
		return in, err
	case slices.Contains(paths, "-"):
		return in, errors.New("there is no Kubernetes object in standard input: did the command before it fail?")
	case !mayBeEmpty:
		return in, fmt.Errorf("there is no Kubernetes object in %s", strings.Join(paths, ", "))
	default:
		return in, nil
	}
}
