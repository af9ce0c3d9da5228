// Command bench measures the operator's requests, time and memory on a local control plane and a
// local NetBird server, and prints Markdown tables. It needs Linux, for the peak memory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

func main() {
	log.SetFlags(log.Ltime)
	var o options
	// Not the default set, where controller-runtime has put a -kubeconfig that would have no effect.
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	o.bind(flags)
	// It exits on an error.
	_ = flags.Parse(os.Args[1:])
	if err := run(o, flags.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints each table as soon as it is known, so that a later failure does not lose it.
func run(o options, arguments []string) error {
	if len(arguments) > 0 {
		return fmt.Errorf("unexpected argument %q", arguments[0])
	}
	if err := o.validate(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()

	setting, err := describeSetting(o)
	if err != nil {
		return err
	}
	fmt.Println(setting)
	for _, scenario := range scenarios {
		if !slices.Contains(o.scenarios, scenario.name) {
			continue
		}
		for _, build := range o.builds {
			if err := errors.Join(os.Setenv(operator.BinaryVariable, filepath.Join(build, "netbird-operator")), os.Setenv(pluginVariable, filepath.Join(build, "kubectl-netbird"))); err != nil {
				return err
			}
			table, err := scenario.run(ctx, o)
			if err != nil {
				return fmt.Errorf("scenario %s: %w", scenario.name, err)
			}
			if len(o.builds) > 1 {
				fmt.Printf("\nThe build in %s:\n", build)
			}
			fmt.Printf("\n%s", table)
		}
	}
	return nil
}

type scenario struct {
	name string
	run  func(context.Context, options) (table, error)
}

var scenarios = []scenario{
	{"sizes", runSizes}, {"peers", runPeers}, {"revocation", runRevocation},
	{"expiry", runExpiry}, {"aliases", runAliases}, {"scale", runScale}, {"proxy", runProxy},
	{"access", runAccess}, {"foreign", runForeign}, {"egress", runEgress}, {"routes", runRoutes}, {"lint", runLint},
}
