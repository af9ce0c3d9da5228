package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// subcommands are the programs in the operator's image that run in the pods it makes.
var subcommands = map[string]func(ctx context.Context, args []string) error{
	"api-proxy":        runAPIProxy,
	"egress-forwarder": runEgressForwarder,
}

// runSubcommand runs the subcommand that the first argument names, if it names one.
func runSubcommand(args []string) (found bool) {
	if len(args) == 0 || subcommands[args[0]] == nil {
		return false
	}
	if err := subcommands[args[0]](signals.SetupSignalHandler(), args[1:]); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(os.Stderr, "%s %s: %v\n", names.Operator, args[0], err)
		os.Exit(1)
	}
	return true
}
