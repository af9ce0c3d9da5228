package kube

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/settings"
)

// Flags are the operator's that change what it plans, for a command to take too.
type Flags struct {
	*pflag.FlagSet
	values settings.Flags
}

// NewFlags hides all but the shown ones, since they would crowd out the command's own.
func NewFlags(shown ...string) *Flags {
	flags, standard := &Flags{FlagSet: pflag.NewFlagSet("", pflag.ContinueOnError)}, flag.NewFlagSet("", flag.ContinueOnError)
	flags.values.Bind(standard)
	flags.AddGoFlagSet(standard)
	flags.VisitAll(func(each *pflag.Flag) { each.Hidden = !slices.Contains(shown, each.Name) })
	flags.Lookup("cluster-name").Usage = "The operator's flag. Its other flags that change a plan, such as --default-router, are taken too (default: the running operator's)"
	return flags
}

// ClusterName is empty until it is given or filled in.
func (f *Flags) ClusterName() string {
	return strings.TrimSpace(f.Lookup("cluster-name").Value.String())
}

// Settings has the default management URL, which only shows in pods and is not contacted.
func (f *Flags) Settings() (plan.Settings, error) {
	chosen, err := f.values.Settings()
	chosen.Workload.ManagementURL = netbird.DefaultURL
	return chosen, err
}

// Fill gives the flags that have not been set an operator's values, and trusts its namespace as it does.
func (f *Flags) Fill(from Operator) (err error) {
	f.VisitAll(func(flag *pflag.Flag) {
		value, given := from.lookUp(flag.Name, flag.NoOptDefVal != "")
		if !given || flag.Changed {
			return
		}
		if value, known := from.expand(value); !known || f.Set(flag.Name, value) != nil {
			err = errors.Join(err, fmt.Errorf("the Deployment %s does not show a value for --%s that can be used: give that flag", Key(from.Deployment), flag.Name))
		}
	})
	return errors.Join(err, f.Set("trusted-namespaces", from.Deployment.Namespace))
}
