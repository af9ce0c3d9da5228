package why

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// Question asks whether somebody reaches a target on a port. Without a source or a port, any will do.
type Question struct {
	Target Target
	// Groups are names or ids.
	Groups []string
	// Peer is a name, an address or an id, and Person an e-mail address.
	Peer, Person string
	Port         Port
}

type Target struct {
	// Kind is empty for whatever has the name, a Service first.
	Kind string
	Key  types.NamespacedName
	// Host is an address or a DNS name.
	Host address.Address
	// otherwise reads a namespace/name that nothing has as kubectl's kind/name.
	otherwise *Target
}

func (t Target) isHost() bool { return t.Host != address.Address{} }

func (t Target) String() string {
	if t.isHost() {
		return t.Host.String()
	}
	return strings.TrimSpace(t.Kind + " " + t.Key.String())
}

const serviceKind, routeKind = "Service", "HTTPRoute"

var targetKinds = []string{serviceKind, v1alpha1.NetworkResourceKind, v1alpha1.ClusterProxyKind, v1alpha1.NetworkEgressKind, routeKind}

// ParseTarget takes [KIND/][NAMESPACE/]NAME, an address or a DNS name. Namespaces have no dot, and Services neither.
func ParseTarget(text, defaultNamespace string) (Target, error) {
	text = strings.TrimSpace(text)
	parts := strings.Split(text, "/")
	if strings.ContainsAny(parts[0], ".:") {
		host, err := address.Parse(text)
		if err != nil || strings.HasPrefix(text, "*") {
			return Target{}, fmt.Errorf("%q is not an address or a DNS name. Give a port with --port", text)
		}
		return Target{Host: host}, nil
	}
	target := Target{Key: types.NamespacedName{Namespace: defaultNamespace, Name: parts[len(parts)-1]}}
	if len(parts) > 1 {
		target.Key.Namespace = parts[len(parts)-2]
	}
	if kind := kindCalled(parts[0]); len(parts) == 2 && kind != "" {
		target.otherwise = &Target{Kind: kind, Key: types.NamespacedName{Namespace: defaultNamespace, Name: parts[1]}}
		target.Key.Namespace = strings.ToLower(parts[0])
	}
	if len(parts) == 3 {
		target.Kind = kindCalled(parts[0])
	}
	if len(parts) > 2 && target.Kind == "" || len(validation.IsDNS1123Label(target.Key.Namespace))+len(validation.IsDNS1123Subdomain(target.Key.Name)) > 0 {
		return target, fmt.Errorf("%q is not a name, <namespace>/<name> or <kind>/<namespace>/<name> of a %s", text, strings.Join(targetKinds, ", "))
	}
	return target, nil
}

func kindCalled(text string) string {
	if i := slices.IndexFunc(targetKinds, func(kind string) bool { return strings.EqualFold(kind, text) }); i >= 0 {
		return targetKinds[i]
	}
	return map[string]string{"svc": serviceKind}[text]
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
