package forwarder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// route is one local port and where it leads. Two that differ in any field share no connection.
type route struct {
	egress, host    string
	protocol        v1alpha1.EgressProtocol
	port, localPort uint16
}

func (r route) attributes() []any {
	return []any{"egress", r.egress, "target", net.JoinHostPort(r.host, strconv.Itoa(int(r.port))), "protocol", r.protocol, "localPort", r.localPort}
}

// errNotRules means that nothing can be read from the text, not even that there are no rules.
var errNotRules = errors.New("the rules are not a JSON list")

// parseRules returns the routes of a list of EgressRules, and an error for each one that it leaves out.
func parseRules(text []byte) (routes []route, problems error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, fmt.Errorf("%w: %w", errNotRules, err)
	}
	for i, entry := range entries {
		var rule v1alpha1.EgressRule
		if err := json.Unmarshal(entry, &rule); err != nil {
			problems = errors.Join(problems, fmt.Errorf("rule %d: %w", i+1, err))
			continue
		}
		for _, port := range rule.Ports {
			if r, err := routeOf(rule, port); err == nil {
				routes = append(routes, r)
			} else {
				problems = errors.Join(problems, fmt.Errorf("rule %d, for %s: %w", i+1, rule.Egress, err))
			}
		}
	}
	return routes, problems
}

func routeOf(rule v1alpha1.EgressRule, port v1alpha1.ForwardedPort) (route, error) {
	switch {
	case rule.Host == "":
		return route{}, errors.New("it has no host")
	case port.Protocol != v1alpha1.EgressTCP && port.Protocol != v1alpha1.EgressUDP:
		return route{}, fmt.Errorf("protocol %q is neither TCP nor UDP", port.Protocol)
	case min(port.Port, port.LocalPort) < 1, max(port.Port, port.LocalPort) > math.MaxUint16:
		return route{}, fmt.Errorf("ports %d and %d are not both from 1 to 65535", port.Port, port.LocalPort)
	}
	return route{egress: rule.Egress, host: rule.Host, protocol: port.Protocol, port: uint16(port.Port), localPort: uint16(port.LocalPort)}, nil
}
