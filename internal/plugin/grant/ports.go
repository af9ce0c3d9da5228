package grant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Ports are protocols with their ports.
type Ports []v1alpha1.Port

// Open says whether one port is among them.
func (ports Ports) Open(wanted v1alpha1.Port) bool {
	return slices.ContainsFunc(ports, func(port v1alpha1.Port) bool {
		return port.Protocol == v1alpha1.ProtocolAll ||
			protocolOf(port) == wanted.Protocol && port.Port <= wanted.Port && wanted.Port <= max(port.Port, port.EndPort)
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
