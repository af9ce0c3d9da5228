package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/orphans"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/settings"
)

// operatorFlags are those of the operator that change what it plans.
type operatorFlags struct {
	values settings.Flags
	set    *pflag.FlagSet
}

// bindOperatorFlags hides all but the name, since they would crowd out the command's own.
func bindOperatorFlags(cmd *cobra.Command) *operatorFlags {
	flags, standard := &operatorFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}, flag.NewFlagSet("", flag.ContinueOnError)
	flags.values.Bind(standard)
	flags.set.AddGoFlagSet(standard)
	flags.set.VisitAll(func(each *pflag.Flag) { each.Hidden = each.Name != "cluster-name" })
	flags.set.Lookup("cluster-name").Usage = "The operator's flag. Its other flags that change a plan, such as --default-router, are taken too (default: the running operator's)"
	cmd.Flags().AddFlagSet(flags.set)
	return flags
}

// offline needs no cluster. The name shows only in what NetBird's objects are called.
func (f *operatorFlags) offline() (*preview.Preview, error) {
	chosen, err := f.settings()
	chosen.ClusterName = cmp.Or(chosen.ClusterName, "cluster")
	// Where the docs install the operator, whose own namespace is trusted.
	chosen.TrustedNamespaces = append(chosen.TrustedNamespaces, "netbird")
	return preview.Offline(chosen, time.Now()), err
}

func (f *operatorFlags) settings() (plan.Settings, error) {
	chosen, err := f.values.Settings()
	chosen.Workload.ManagementURL = netbird.DefaultURL
	return chosen, err
}

// fillFrom completes the flags with those of the running operator, and returns a note if it has to do without.
func (f *operatorFlags) fillFrom(ctx context.Context, cluster client.Reader, namespace string) (notes []string, err error) {
	name := strings.TrimSpace(f.set.Lookup("cluster-name").Value.String())
	if name == "" {
		if name, err = orphans.ClusterName(ctx, cluster, namespace); err != nil {
			return nil, err
		}
	}
	deployments, err := kube.ListVisible[*appsv1.Deployment](ctx, cluster, namespace)
	if err := cmp.Or(err, f.set.Set("cluster-name", name)); err != nil {
		return nil, err
	}
	operators := slices.DeleteFunc(kube.Operators(deployments.Items), func(operator kube.Operator) bool {
		own, known := operator.Flag("cluster-name")
		return known && strings.TrimSpace(own) != name
	})
	// Of several, one may be a tenant's imitation.
	if len(operators) != 1 {
		return []string{fmt.Sprintf("no one Deployment that you may read runs the operator of %q, so the flags that you did not give have their defaults", name)}, nil
	}
	return nil, cmp.Or(operators[0].Fill(f.set), f.set.Set("trusted-namespaces", operators[0].Deployment.Namespace))
}

// live reads the cluster and, with a token, the account. Without one, the account is what the cluster declares.
func (f *operatorFlags) live(ctx context.Context, reader client.Reader, options remote.Options, namespaces ...string) (p *preview.Preview, err error) {
	notes, err := f.fillFrom(ctx, reader, namespaces[0])
	if err != nil {
		return nil, err
	}
	chosen, err := f.settings()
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

// readInput refuses one without any object, which is what a failed helm template leaves in a pipe.
func readInput(cmd *cobra.Command, paths []string, namespace string) (input.Input, error) {
	if len(paths) == 0 {
		return input.Input{}, errors.New("give a file or a folder with -f, or -f - for standard input")
	}
	files, err := manifests.ReadTrees(paths, cmd.InOrStdin())
	if err != nil {
		return input.Input{}, err
	}
	in := input.Read(files, namespace)
	if in.Documents == 0 && len(in.Mistakes) == 0 {
		return in, fmt.Errorf("there is no Kubernetes object in %s", strings.Join(paths, ", "))
	}
	return in, nil
}
