package networkegress

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const (
	// Local ports lie above those of service meshes, and below those that Linux gives to outgoing connections.
	firstLocalPort = 20000
	localPorts     = 10000
	// The rules go in a pod's annotations, which may hold 256 KiB, and in the router's status with the freed ports.
	maxHeldPorts  = 2000
	maxRulesBytes = 200 << 10
	// portQuarantine is how long nodes get to forget an EndpointSlice before its port can lead elsewhere.
	portQuarantine = 10 * time.Minute
)

// portClaim is what a local port stands for.
type portClaim struct {
	egress   string
	protocol v1alpha1.EgressProtocol
	port     int32
}

func claimOf(egress string, port v1alpha1.ForwardedPort) portClaim {
	return portClaim{egress: egress, protocol: port.Protocol, port: port.Port}
}

// portTable knows who holds each local port of one router.
type portTable struct {
	holders map[int32]v1alpha1.FreedPort
	held    map[portClaim]int32
}

// hold keeps the first word on each local port.
func (t portTable) hold(egress string, port v1alpha1.ForwardedPort, since time.Time) {
	if _, taken := t.holders[port.LocalPort]; taken || port.LocalPort < firstLocalPort || port.LocalPort >= firstLocalPort+localPorts {
		return
	}
	t.holders[port.LocalPort] = v1alpha1.FreedPort{Egress: egress, ForwardedPort: port, FreedAt: metav1.NewTime(since)}
	if claim := claimOf(egress, port); t.held[claim] == 0 {
		t.held[claim] = port.LocalPort
	}
}

// take starts from a digest of the claim, so that a cluster that is rebuilt from Git has the same ports.
func (t portTable) take(egress string, port v1alpha1.ForwardedPort, now time.Time) (localPort int32) {
	claim := claimOf(egress, port)
	digest := fnv.New32a()
	_, _ = fmt.Fprintf(digest, "%s/%s/%d", claim.egress, claim.protocol, claim.port)
	for offset := digest.Sum32() % localPorts; t.held[claim] == 0 && len(t.holders) < maxHeldPorts; offset++ {
		port.LocalPort = firstLocalPort + int32(offset%localPorts)
		t.hold(egress, port, now)
	}
	return t.held[claim]
}

// assignPorts gives the wanted rules their local ports, and puts the outcome in status. InUse are
// the rules that pods and EndpointSlices may still follow.
func assignPorts(status *v1alpha1.RouterEgressStatus, wanted, inUse []v1alpha1.EgressRule, now time.Time) {
	table := newPortTable(status, inUse, now)
	previous, size := status.Rules, 0
	status.Rules, status.Unfitted, status.FreedPorts = nil, nil, nil
	// A newcomer never takes the room of a rule that works.
	served := map[string]bool{}
	for _, rule := range previous {
		served[rule.Egress] = true
	}
	assigned := map[int32]bool{}
	for _, rule := range slices.SortedFunc(slices.Values(wanted), func(a, b v1alpha1.EgressRule) int {
		return cmp.Or(plan.TrueFirst(served[a.Egress], served[b.Egress]), cmp.Compare(a.Egress, b.Egress))
	}) {
		fitted := table.fit(rule, maxRulesBytes-size, now)
		if len(fitted.Ports) < len(rule.Ports) {
			status.Unfitted = plan.Sorted(append(status.Unfitted, rule.Egress))
		}
		if len(fitted.Ports) > 0 {
			status.Rules, size = append(status.Rules, fitted), size+len(encodeRules(fitted))
		}
		for _, port := range fitted.Ports {
			assigned[port.LocalPort] = true
		}
	}
	slices.SortFunc(status.Rules, func(a, b v1alpha1.EgressRule) int { return cmp.Compare(a.Egress, b.Egress) })
	for localPort, holder := range table.holders {
		if !assigned[localPort] {
			status.FreedPorts = append(status.FreedPorts, holder)
		}
	}
	slices.SortFunc(status.FreedPorts, func(a, b v1alpha1.FreedPort) int { return cmp.Compare(a.LocalPort, b.LocalPort) })
}

func newPortTable(status *v1alpha1.RouterEgressStatus, inUse []v1alpha1.EgressRule, now time.Time) portTable {
	table := portTable{holders: map[int32]v1alpha1.FreedPort{}, held: map[portClaim]int32{}}
	holdAll := func(rules []v1alpha1.EgressRule) {
		for _, rule := range rules {
			for _, port := range rule.Ports {
				table.hold(rule.Egress, port, now)
			}
		}
	}
	holdAll(status.Rules)
	for _, freed := range status.FreedPorts {
		if now.Sub(freed.FreedAt.Time) < portQuarantine {
			table.hold(freed.Egress, freed.ForwardedPort, freed.FreedAt.Time)
		}
	}
	holdAll(inUse)
	return table
}

// fit returns a rule with local ports, and without the ports that there is no room for. A rule that needs more than there is takes none.
func (t portTable) fit(rule v1alpha1.EgressRule, room int, now time.Time) v1alpha1.EgressRule {
	var missing int
	rule.Ports = slices.Clone(rule.Ports)
	for i, port := range rule.Ports {
		rule.Ports[i].LocalPort = firstLocalPort
		if t.held[claimOf(rule.Egress, port)] == 0 {
			missing++
		}
	}
	if len(t.holders)+missing > maxHeldPorts || len(encodeRules(rule)) > room {
		rule.Ports = slices.DeleteFunc(rule.Ports, func(port v1alpha1.ForwardedPort) bool { return t.held[claimOf(rule.Egress, port)] == 0 })
	}
	if len(encodeRules(rule)) > room {
		rule.Ports = nil
	}
	for i, port := range rule.Ports {
		rule.Ports[i].LocalPort = t.take(rule.Egress, port, now)
	}
	return rule
}

func encodeRules(rules ...v1alpha1.EgressRule) string {
	// Strings and numbers always encode.
	text, _ := json.Marshal(append([]v1alpha1.EgressRule{}, rules...))
	return string(text)
}

// decodeRules returns none for a text that is not ours.
func decodeRules(text string) (rules []v1alpha1.EgressRule) {
	_ = json.Unmarshal([]byte(text), &rules)
	return rules
}
