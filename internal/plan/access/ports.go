package access

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

const lastPort = 65535

type Ports []v1alpha1.Port

func (ports Ports) Open(wanted v1alpha1.Port) bool {
	return slices.ContainsFunc(ports, func(port v1alpha1.Port) bool {
		return port.Protocol == v1alpha1.ProtocolAll ||
			protocolOf(port) == protocolOf(wanted) && port.Port <= wanted.Port && wanted.Port <= max(port.Port, port.EndPort)
	})
}

// Strings spells each as 443/TCP, 6000-6100/UDP or ICMP.
func (ports Ports) Strings() []string {
	texts := make([]string, len(ports))
	for i, port := range ports {
		switch {
		case port.Protocol == v1alpha1.ProtocolAll:
			texts[i] = "all ports"
		case port.Port == 0:
			texts[i] = string(port.Protocol)
		case port.EndPort > port.Port:
			texts[i] = fmt.Sprintf("%d-%d/%s", port.Port, port.EndPort, protocolOf(port))
		default:
			texts[i] = fmt.Sprintf("%d/%s", port.Port, protocolOf(port))
		}
	}
	return texts
}

func (ports Ports) String() string { return strings.Join(ports.Strings(), ", ") }

func protocolOf(port v1alpha1.Port) v1alpha1.Protocol {
	return cmp.Or(port.Protocol, v1alpha1.ProtocolTCP)
}

func PortsOf(rule netbird.Rule) (ports Ports) {
	if rule.Protocol == netbird.ProtocolSSH {
		// The server makes it a rule for TCP with the same ports.
		rule.Protocol = netbird.ProtocolTCP
	}
	protocol := v1alpha1.Protocol(strings.ToUpper(rule.Protocol))
	switch {
	case rule.Protocol == netbird.ProtocolAll:
		return Ports{{Protocol: v1alpha1.ProtocolAll}}
	case rule.Protocol != netbird.ProtocolTCP && rule.Protocol != netbird.ProtocolUDP:
		return Ports{{Protocol: protocol}}
	case len(rule.Ports)+len(rule.PortRanges) == 0:
		return Ports{{Protocol: protocol, Port: 1, EndPort: lastPort}}
	}
	for _, text := range rule.Ports {
		if number, err := strconv.ParseUint(text, 10, 16); err == nil {
			ports = append(ports, v1alpha1.Port{Protocol: protocol, Port: int32(number)})
		}
	}
	for _, span := range rule.PortRanges {
		// NetBird stores a reversed range, which holds no port.
		if span.Start <= span.End {
			ports = append(ports, v1alpha1.Port{Protocol: protocol, Port: span.Start, EndPort: span.End})
		}
	}
	return ports
}

// edges returns the first port of each range and the one after its last: only there can an answer change.
func (ports Ports) edges() (edges Ports) {
	for _, port := range ports {
		protocol := protocolOf(port)
		if protocol == v1alpha1.ProtocolAll {
			edges = append(edges, Ports{{Protocol: v1alpha1.ProtocolTCP, Port: 1}, {Protocol: v1alpha1.ProtocolUDP, Port: 1}, {Protocol: v1alpha1.ProtocolICMP}}...)
			continue
		}
		edges = append(edges, v1alpha1.Port{Protocol: protocol, Port: port.Port})
		if last := max(port.Port, port.EndPort); 0 < last && last < lastPort {
			edges = append(edges, v1alpha1.Port{Protocol: protocol, Port: last + 1})
		}
	}
	return edges
}

// Merged sorts the ports, and joins ranges that overlap or touch.
func (ports Ports) Merged() (merged Ports) {
	if ports.AreAll() {
		return Ports{{Protocol: v1alpha1.ProtocolAll}}
	}
	for _, port := range slices.SortedFunc(slices.Values(ports), func(a, b v1alpha1.Port) int {
		return cmp.Or(cmp.Compare(protocolOf(a), protocolOf(b)), cmp.Compare(a.Port, b.Port))
	}) {
		port.Protocol, port.EndPort = protocolOf(port), max(port.Port, port.EndPort)
		if last := len(merged) - 1; last >= 0 && merged[last].Protocol == port.Protocol && port.Port <= merged[last].EndPort+1 {
			merged[last].EndPort = max(merged[last].EndPort, port.EndPort)
		} else {
			merged = append(merged, port)
		}
	}
	return merged
}

func (ports Ports) AreAll() bool {
	return slices.ContainsFunc(ports, func(port v1alpha1.Port) bool { return port.Protocol == v1alpha1.ProtocolAll })
}

// HaveEveryPort says that every port of at least one protocol is open.
func (ports Ports) HaveEveryPort() bool {
	return slices.ContainsFunc(ports.Merged(), func(port v1alpha1.Port) bool {
		return port.Protocol == v1alpha1.ProtocolAll || port.Port == 1 && port.EndPort == lastPort
	})
}

// Without returns those that others lack. All stays All unless the others are, since it has protocols that nothing else can name.
func (ports Ports) Without(others Ports) (rest Ports) {
	if others.AreAll() {
		return nil
	}
	rest = ports.Merged()
	for _, cut := range others.Merged() {
		var kept Ports
		for _, port := range rest {
			if port.Protocol != cut.Protocol {
				kept = append(kept, port)
				continue
			}
			if port.Port < cut.Port {
				kept = append(kept, v1alpha1.Port{Protocol: port.Protocol, Port: port.Port, EndPort: min(port.EndPort, cut.Port-1)})
			}
			if port.EndPort > cut.EndPort {
				kept = append(kept, v1alpha1.Port{Protocol: port.Protocol, Port: max(port.Port, cut.EndPort+1), EndPort: port.EndPort})
			}
		}
		rest = kept
	}
	return rest
}

func (ports Ports) Common(others Ports) Ports {
	if ports.AreAll() {
		return others.Merged()
	}
	return ports.Without(ports.Without(others))
}
