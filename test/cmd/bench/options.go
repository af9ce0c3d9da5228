package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type options struct {
	scenarios              []string
	sizes                  []size
	secrets, peers, queued int
	shortInterval, timeout time.Duration
}

type size struct{ routers, services int }

var (
	smallSize = size{1, 30}
	// referenceSize and largeSize are those that the targets for requests, memory and time speak of.
	referenceSize = size{10, 300}
	largeSize     = size{100, 3000}
)

func (s size) String() string { return fmt.Sprintf("%d/%d", s.routers, s.services) }

// fewestWrites counts a network, a group, a key and a router entry, and a resource and a record.
func (s size) fewestWrites() int { return 4*s.routers + 2*s.services }

// exceedsBurst says that the default burst cannot cover the size, so that it would time the limiter alone.
func (s size) exceedsBurst() bool { return s.fewestWrites() > netbird.DefaultRateBurst }

func (o *options) bind(flags *flag.FlagSet) {
	o.sizes = []size{smallSize, referenceSize, largeSize}
	for _, scenario := range scenarios {
		o.scenarios = append(o.scenarios, scenario.name)
	}
	flags.Func("scenarios", "Comma-separated `list` of sizes, peers and revocation (default all)", o.setScenarios)
	flags.Func("sizes", "Comma-separated `list` of routers/Services (default 1/30,10/300,100/3000)", o.setSizes)
	flags.IntVar(&o.secrets, "secrets", 2000, "Unrelated Secrets of 20 kB in the cluster")
	flags.IntVar(&o.peers, "peers", targetPeers, "Foreign peers in the scenario peers")
	flags.IntVar(&o.queued, "queued", targetQueued, "New Services in the scenario revocation")
	flags.DurationVar(&o.shortInterval, "short-interval", 15*time.Second, "The operator's sync interval while polls and repairs are measured")
	flags.DurationVar(&o.timeout, "timeout", 45*time.Minute, "Time limit of the whole run")
}

func (o *options) setScenarios(list string) error {
	o.scenarios = strings.Split(list, ",")
	for _, name := range o.scenarios {
		if !slices.ContainsFunc(scenarios, func(known scenario) bool { return known.name == name }) {
			return fmt.Errorf("there is no scenario %q", name)
		}
	}
	return nil
}

func (o *options) setSizes(list string) error {
	o.sizes = nil
	for text := range strings.SplitSeq(list, ",") {
		before, after, _ := strings.Cut(text, "/")
		routers, routersErr := strconv.Atoi(before)
		services, servicesErr := strconv.Atoi(after)
		if routersErr != nil || servicesErr != nil || routers < 1 || services < 1 {
			return fmt.Errorf("%q is not routers/Services, such as 10/300", text)
		}
		o.sizes = append(o.sizes, size{routers, services})
	}
	return nil
}

func (o *options) validate() error {
	switch {
	case o.secrets < 0 || o.peers < 1:
		return errors.New("-secrets cannot be negative, and -peers must be at least 1")
	case o.shortInterval < 3*scrapePeriod:
		return fmt.Errorf("-short-interval must be at least %s, or polls cannot be told apart", 3*scrapePeriod)
	case o.queued < fewestQueued:
		return fmt.Errorf("-queued must be at least %d, or the queue ends before the measurement does", fewestQueued)
	}
	return nil
}
