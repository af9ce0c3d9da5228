package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type size struct {
	routers, services int
	// aliases is how many of the Services have an alias.
	aliases int
	// access gives each Service a policy, and virtual each router a range.
	access, virtual bool
}

// These are the sizes that the targets speak of.
var (
	smallSize     = size{routers: 1, services: 30}
	referenceSize = size{routers: 10, services: 300}
	largeSize     = size{routers: 100, services: 3000}
	largestSize   = size{routers: 300, services: 10_000}
)

func aliasSize(aliases int) size { return size{routers: 1, services: aliases, aliases: aliases} }

func parseSize(text string) (size, error) {
	before, after, _ := strings.Cut(text, "/")
	routers, routersErr := strconv.Atoi(before)
	services, servicesErr := strconv.Atoi(after)
	if routersErr != nil || servicesErr != nil || routers < 1 || services < 1 {
		return size{}, fmt.Errorf("%q is not routers/Services, such as 10/300", text)
	}
	return size{routers: routers, services: services}, nil
}

func parseAliasSize(text string) (size, error) {
	aliases, err := strconv.Atoi(text)
	if err != nil || aliases < 1 {
		return size{}, fmt.Errorf("%q is not a count of aliases, such as 250", text)
	}
	return aliasSize(aliases), nil
}

func (s size) String() string {
	if s.virtual {
		return fmt.Sprintf("%d/%d, virtual addresses", s.routers, s.services)
	}
	return fmt.Sprintf("%d/%d", s.routers, s.services)
}

// fewestWrites counts a network, a group, a key and a router entry; a resource and a record; and an alias's record.
func (s size) fewestWrites() int { return 4*s.routers + 2*s.services + s.aliases }

// exceedsBurst says that the default burst cannot cover the size, so that it would time the limiter alone.
func (s size) exceedsBurst() bool { return s.fewestWrites() > netbird.DefaultRateBurst }
