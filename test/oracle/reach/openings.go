package reach

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const maxPort = 65535

// Everything is how OpenTo describes an address that is open to every protocol and port.
const Everything = "tcp/1-65535 udp/1-65535 icmp"

// OpenTo describes all the traffic with which the laptop reaches an address, such as
// "tcp/22 tcp/443 udp/6000-6100 icmp". It is empty if there is none.
func (l Laptop) OpenTo(address string) string {
	return l.describe(func(traffic Traffic) bool { return l.Reaches(address, traffic) })
}

// OpenToPeersOf is OpenTo for a peer in the named group.
func (l Laptop) OpenToPeersOf(group string) string {
	return l.describe(func(traffic Traffic) bool { return l.ReachesPeersOf(group, traffic) })
}

func (l Laptop) describe(passes func(Traffic) bool) string {
	var open []string
	edges := l.portEdges()
	for _, protocol := range []func(int) Traffic{TCP, UDP} {
		first := 0
		for _, port := range edges {
			isOpen := port <= maxPort && passes(protocol(port))
			switch {
			case isOpen && first == 0:
				first = port
			case !isOpen && first != 0:
				open, first = append(open, describeRange(protocol(first), port-1)), 0
			}
		}
	}
	if passes(ICMP()) {
		open = append(open, ICMP().String())
	}
	return strings.Join(open, " ")
}

func describeRange(first Traffic, last int) string {
	if first.Port == last {
		return first.String()
	}
	return fmt.Sprintf("%s-%d", first, last)
}

// portEdges are the only ports at which an answer can differ from that for the port before.
func (l Laptop) portEdges() []int {
	edges := []int{1, maxPort + 1}
	for _, policy := range l.account.Policies {
		for _, rule := range policy.Rules {
			for _, text := range rule.Ports {
				if port, err := strconv.Atoi(text); err == nil {
					edges = append(edges, port, port+1)
				}
			}
			for _, ports := range rule.PortRanges {
				edges = append(edges, ports.Start, ports.End+1)
			}
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}
