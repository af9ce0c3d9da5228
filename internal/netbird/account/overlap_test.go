package account_test

import (
	"fmt"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// crowded has a network of hosts in 10.96.0.0/16, and another with that range.
func crowded(hosts int) *account.Snapshot {
	contents := account.Contents{Networks: []netbird.Network{{ID: "services"}, {ID: "site"}}}
	add := func(network *netbird.Network, routed string) {
		network.Resources = append(network.Resources, routed)
		contents.Resources = append(contents.Resources, netbird.Resource{ID: routed, ResourceSettings: netbird.ResourceSettings{Name: routed, Address: routed, Enabled: true}})
	}
	for i := range hosts {
		add(&contents.Networks[0], fmt.Sprintf("10.96.%d.%d/32", i/256, i%256))
	}
	add(&contents.Networks[1], "10.96.0.0/16")
	return viewOf(contents, account.Networks, account.Resources).Snapshot()
}

// Each row that is compared costs allocations, so they count the work without a clock.
func TestFindingOverlapsCostsTheSameAtAnySize(t *testing.T) {
	few, many := crowded(10), crowded(10_000)
	for _, c := range []struct {
		address, network string
		want             int
	}{{"10.96.0.1", "services", 1}, {"10.96.0.0/16", "site", 3}, {"10.96.0.0/12", "services", 1}, {"10.97.0.1", "site", 0}} {
		routed := must(address.Parse(c.address))
		work := func(view *account.Snapshot) float64 {
			return testing.AllocsPerRun(20, func() {
				if got := view.Overlapping(routed, c.network); len(got) != c.want {
					t.Fatalf("%s: got %v, want %d", c.address, got, c.want)
				}
			})
		}
		if small, large := work(few), work(many); large > 2*small {
			t.Errorf("%s: %v allocations among 10 resources, and %v among 10,000", c.address, small, large)
		}
	}
}
