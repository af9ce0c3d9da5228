package access

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestPortsOf(t *testing.T) {
	for want, rule := range map[string]netbird.Rule{
		"all ports":       {Protocol: "all"},
		"22/TCP":          {Protocol: "netbird-ssh", Ports: []string{"22"}},
		"ICMP":            {Protocol: "icmp"},
		"1-65535/UDP":     {Protocol: "udp"},
		"80/TCP, 443/TCP": {Protocol: "tcp", Ports: []string{"80", "443"}},
		"5/TCP, 7-9/TCP":  {Protocol: "tcp", PortRanges: []netbird.PortRange{{Start: 5, End: 5}, {Start: 30, End: 20}, {Start: 7, End: 9}}},
	} {
		if got := PortsOf(rule).String(); got != want {
			t.Errorf("PortsOf(%+v) = %s, want %s", rule, got, want)
		}
	}
}
