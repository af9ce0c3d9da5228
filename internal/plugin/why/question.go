package why

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
)

// Question asks whether somebody reaches a target on a port. Without a source or a port, any will do.
type Question struct {
	Target target.Target
	// Groups are names or ids.
	Groups []string
	// Peer is a name, an address or an id, and Person an e-mail address.
	Peer, Person string
	Port         Port
}

// Port is a number, with or without a protocol, or the name of one of the Service's ports.
type Port struct {
	Number   int32
	Protocol corev1.Protocol
	Name     string
}

func (p Port) String() string {
	switch {
	case p.Number == 0:
		return p.Name
	case p.Protocol == "":
		return strconv.Itoa(int(p.Number))
	default:
		return fmt.Sprintf("%d/%s", p.Number, p.Protocol)
	}
}

// ParsePort takes 443, 53/udp, udp/53 or a name. Empty text is any port.
func ParsePort(text string) (Port, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	number, protocol, hasProtocol := strings.Cut(lower, "/")
	if hasProtocol && (number == "tcp" || number == "udp") {
		number, protocol = protocol, number
	}
	parsed, err := strconv.ParseUint(number, 10, 16)
	switch {
	case lower == "":
		return Port{}, nil
	case err == nil && parsed > 0 && (!hasProtocol || protocol == "tcp" || protocol == "udp"):
		return Port{Number: int32(parsed), Protocol: corev1.Protocol(strings.ToUpper(protocol))}, nil
	case len(validation.IsDNS1123Label(lower)) == 0 && strings.Trim(lower, "0123456789-") != "":
		return Port{Name: lower}, nil
	default:
		return Port{}, fmt.Errorf("--port %q must be a number from 1 to 65535, with /tcp or /udp if needed, or the name of a Service's port", text)
	}
}
