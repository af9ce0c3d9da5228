package reach

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Traffic is a protocol, as NetBird spells it, and a port if the protocol has ports.
type Traffic struct {
	Protocol string
	Port     int
}

// TCP is a connection to a port.
func TCP(port int) Traffic { return Traffic{"tcp", port} }

// UDP is a datagram to a port.
func UDP(port int) Traffic { return Traffic{"udp", port} }

// ICMP is a ping.
func ICMP() Traffic { return Traffic{Protocol: "icmp"} }

func (t Traffic) String() string {
	if t.Port == 0 {
		return t.Protocol
	}
	return fmt.Sprintf("%s/%d", t.Protocol, t.Port)
}

// rulesThatAccept ignores rules that drop, so its answer can err only on the wide side.
func rulesThatAccept(policy netbirdserver.Policy, traffic Traffic) (accepting []netbirdserver.Rule) {
	for _, rule := range policy.Rules {
		if policy.Enabled && rule.Enabled && rule.Action == "accept" && traffic.fits(rule) {
			accepting = append(accepting, rule)
		}
	}
	return accepting
}

func (t Traffic) fits(rule netbirdserver.Rule) bool {
	if rule.Protocol != "all" && rule.Protocol != t.Protocol {
		return false
	}
	// A rule without ports opens all of them.
	if len(rule.Ports) == 0 && len(rule.PortRanges) == 0 {
		return true
	}
	inRange := func(ports netbirdserver.PortRange) bool { return ports.Start <= t.Port && t.Port <= ports.End }
	return slices.Contains(rule.Ports, strconv.Itoa(t.Port)) || slices.ContainsFunc(rule.PortRanges, inRange)
}
