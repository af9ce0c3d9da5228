package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	scenarios, builds                          []string
	sizes, scaleSizes, aliasSizes, accessSizes []size
	grants, expiries                           int
	secrets, peers, queued, foreign            int
	shortInterval, timeout                     time.Duration
}

func (o *options) bind(flags *flag.FlagSet) {
	o.sizes = []size{smallSize, referenceSize, largeSize}
	o.scaleSizes = []size{largeSize, largestSize}
	o.accessSizes, o.builds = []size{referenceSize, largeSize}, []string{"bin"}
	o.aliasSizes = []size{aliasSize(250), aliasSize(2000)}
	for _, scenario := range scenarios {
		o.scenarios = append(o.scenarios, scenario.name)
	}
	flags.Func("scenarios", "Comma-separated `list` of "+strings.Join(o.scenarios, ", ")+" (default all)", listFlag(&o.scenarios, parseScenario))
	flags.Func("builds", "Comma-separated `folders` with a netbird-operator and a kubectl-netbird, to compare in one run (default bin)", listFlag(&o.builds, filepath.Abs))
	flags.Func("access", "Comma-separated `list` of routers/Services in the scenario access, smallest first (default 10/300,100/3000)", listFlag(&o.accessSizes, parseSize))
	flags.IntVar(&o.foreign, "foreign", targetForeign, "Services in the scenario foreign")
	flags.Func("sizes", "Comma-separated `list` of routers/Services in the scenario sizes (default 1/30,10/300,100/3000)", listFlag(&o.sizes, parseSize))
	flags.Func("scale", "The same `list` for the scenario scale, smallest first (default 100/3000,300/10000)", listFlag(&o.scaleSizes, parseSize))
	flags.Func("aliases", "Comma-separated `list` of counts in the scenario aliases, smallest first (default 250,2000)", listFlag(&o.aliasSizes, parseAliasSize))
	flags.IntVar(&o.secrets, "secrets", 2000, "Unrelated Secrets of 20 kB in the cluster")
	flags.IntVar(&o.peers, "peers", targetPeers, "Foreign peers in the scenarios peers and proxy")
	flags.IntVar(&o.queued, "queued", targetQueued, "New Services in the scenario revocation")
	flags.IntVar(&o.grants, "grants", targetGrants, "Queued grants in the scenario expiry")
	flags.IntVar(&o.expiries, "expiries", 8, "AccessPolicies that expire in the scenario expiry")
	flags.DurationVar(&o.shortInterval, "short-interval", 15*time.Second, "The operator's sync interval while polls and repairs are measured")
	flags.DurationVar(&o.timeout, "timeout", 3*time.Hour, "Time limit of the whole run")
}

func parseScenario(name string) (string, error) {
	if !slices.ContainsFunc(scenarios, func(known scenario) bool { return known.name == name }) {
		return "", fmt.Errorf("there is no scenario %q", name)
	}
	return name, nil
}

// listFlag replaces a list's default with the comma-separated items of the flag.
func listFlag[T any](list *[]T, parse func(string) (T, error)) func(string) error {
	return func(items string) error {
		*list = nil
		for text := range strings.SplitSeq(items, ",") {
			item, err := parse(text)
			if err != nil {
				return err
			}
			*list = append(*list, item)
		}
		return nil
	}
}

func (o *options) validate() error {
	switch {
	case o.secrets < 0 || o.peers < 1:
		return errors.New("-secrets cannot be negative, and -peers must be at least 1")
	case o.grants < 1 || o.expiries < 1:
		return errors.New("-grants and -expiries must be at least 1")
	case o.shortInterval < 3*scrapePeriod:
		return fmt.Errorf("-short-interval must be at least %s, or polls cannot be told apart", 3*scrapePeriod)
	case o.queued < fewestQueued:
		return fmt.Errorf("-queued must be at least %d, or the queue ends before the measurement does", fewestQueued)
	}
	return nil
}
